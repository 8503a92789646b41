import { useState } from "react";
import type { Schemas } from "@/api/client";
import { LIMITS } from "@/api/limits";
import { useLocale } from "@/i18n/locale";
import { addDays, isDay } from "@/lib/time";
import { Notice } from "@/ui/feedback";
import { Input } from "@/ui/form";
import { useRecords } from "./record-inputs";

type Season = Pick<Schemas["Field"], "planted" | "harvest">;

const [FIRST_DAY, LAST_DAY] = [`${LIMITS.years[0]}-01-01`, `${LIMITS.years[1]}-12-31`];

/** Whether a record has no effect because of its date. A note has none anyway. */
export const isOutside = ({ planted, harvest }: Season, { kind, date }: Schemas["Record"]) =>
  kind !== "note" && planted !== null && harvest !== null && (date < planted || date > harvest);

/** A field's planting and harvest, and what changing them would do. With `next`, those of the season after its own. */
export function SeasonDates({ field, next }: { field?: Schemas["Field"]; next?: boolean }) {
  const { messages } = useLocale();
  const [planted, setPlanted] = useState((!next && field?.planted) || "");
  const [harvest, setHarvest] = useState((!next && field?.harvest) || "");
  const records = useRecords(field && !next ? field.id : null).data?.items ?? [];

  function effect() {
    if (!field || next || !isDay(planted) || !isDay(harvest) || harvest <= planted) return null;
    if (field.status === "ended" && field.harvest && planted > field.harvest) return messages.seasons.willKeep;
    const count = records.filter((each) => isOutside({ planted, harvest }, each) && !isOutside(field, each)).length;
    return count ? messages.seasons.leftOut({ count }) : null;
  }
  const warning = effect();

  return (
    <>
      <div className="grid grid-cols-2 items-end gap-3">
        <Input
          label={messages.field.planted}
          name="planted"
          type="date"
          min={next && field?.harvest ? addDays(field.harvest, 1) : FIRST_DAY}
          max={LAST_DAY}
          value={planted}
          onChange={({ target }) => setPlanted(target.value)}
          required
        />
        <Input
          label={messages.field.harvest}
          name="harvest"
          type="date"
          min={isDay(planted) ? addDays(planted, 1) : FIRST_DAY}
          max={isDay(planted) ? [addDays(planted, LIMITS.seasonDays), LAST_DAY].sort()[0] : LAST_DAY}
          value={harvest}
          onChange={({ target }) => setHarvest(target.value)}
          required
        />
      </div>
      {warning && (
        <Notice tone="warning" role="status" className="text-sm">
          {warning}
        </Notice>
      )}
    </>
  );
}
