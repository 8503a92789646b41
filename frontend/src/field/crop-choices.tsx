/** The parts of a field's form that depend on its crop. */

import type { Schemas } from "@/api/client";
import { LIMITS } from "@/api/limits";
import { useLocale } from "@/i18n/locale";
import { oneOf } from "@/lib/url";
import { Disclosure } from "@/ui/content";
import { type FormValues, Options, Select } from "@/ui/form";
import { NumberInput } from "@/ui/number-input";

const USES = ["grain", "seed"] as const;

export function CropChoices({ crop, field }: { crop: Schemas["Crop"]; field?: Schemas["Field"] }) {
  const t = useLocale().messages.field;
  const sameCrop = field?.crop === crop.id ? field : undefined;
  return (
    <>
      {crop.has_uses && (
        <Select label={t.use} name="use" defaultValue={field?.use}>
          <Options of={USES.map((id) => ({ id, name: t.uses[id] }))} />
        </Select>
      )}
      {crop.has_maturity_groups && (
        <NumberInput
          label={t.maturity}
          hint={t.maturityHint}
          name="maturity_group"
          min={0}
          max={LIMITS.maturityGroup}
          defaultValue={sameCrop?.maturity_group}
        />
      )}
      <Select label={t.soil} hint={t.soilHint} name="soil" defaultValue={field?.soil ?? ""}>
        <option value="">{t.noSoil}</option>
        <Options of={crop.soils} />
      </Select>
      {crop.leads.length + crop.resistances.length > 0 && (
        <Disclosure title={t.models}>
          <div className="space-y-4">
            {crop.leads.map(({ id, name, models, usual }) => (
              <Select
                key={id}
                label={t.lead({ target: name })}
                hint={t.leadHint}
                name={`lead.${id}`}
                defaultValue={sameCrop?.leads[id] ?? ""}
              >
                <option value="">{t.usualLead({ model: models.find(({ id }) => id === usual)?.name ?? "" })}</option>
                <Options of={models} />
              </Select>
            ))}
            {crop.resistances.length > 0 && (
              <Select
                label={t.resistance}
                hint={t.resistanceHint}
                name="resistance"
                defaultValue={sameCrop?.resistance}
              >
                <Options of={crop.resistances} />
              </Select>
            )}
          </div>
        </Disclosure>
      )}
    </>
  );
}

export const readCropChoices = (crop: Schemas["Crop"], { text, number }: FormValues): Schemas["FieldChange"] => ({
  use: oneOf(USES, text("use")),
  maturity_group: number("maturity_group"),
  soil: text("soil"),
  leads: Object.fromEntries(crop.leads.map(({ id }) => [id, text(`lead.${id}`)])),
  resistance: text("resistance") as Schemas["FieldChange"]["resistance"],
});
