/** The inputs that each kind of record has besides its date and note. Each is named as the API names that part. */

import { type ComponentType, useId, useRef, useState } from "react";
import type { Schemas } from "@/api/client";
import { useApi } from "@/api/hooks";
import { DEPTH } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { Checkbox, Choice, Input, Options, Select } from "@/ui/form";

type Props = { field: Schemas["Field"]; crop: Schemas["Crop"] };

export const SPRAY_KINDS = ["protectant", "systemic"] as const;

export const RECORD_INPUTS: Record<Schemas["Record"]["kind"], ComponentType<Props>> = {
  spray: SprayInputs,
  count: CountInputs,
  biofix: BiofixInputs,
  stage: ({ field, crop }) => <StageSelect crop={crop} stage={field.stage} required />,
  rain: () => <DepthInput kind="rain" />,
  irrigation: () => <DepthInput kind="irrigation" />,
  note: () => null,
};

/** Newest first. */
export const useRecords = (id: string) =>
  useApi("/api/v1/fields/{id}/records", { path: { id }, query: { all: true, limit: 1000 } });

const AMOUNT = { name: "value", type: "number", inputMode: "decimal", min: 0, step: "any", required: true } as const;

/** No target is ticked at first: a spray on the wrong one would lower its level. */
function SprayInputs({ field, crop }: Props) {
  const t = useLocale().messages.records;
  const list = useId();
  const earlier = useRecords(field.id).data?.items.filter(({ product }) => product) ?? [];
  const [ticked, setTicked] = useState(0);
  const [kind, setKind] = useState<(typeof SPRAY_KINDS)[number]>("protectant");
  const [days, setDays] = useState("");

  function recall(name: string) {
    const last = earlier.find(({ product }) => product === name);
    if (!last) return;
    setKind(last.spray_kind ?? "protectant");
    setDays(String(last.days ?? ""));
  }

  return (
    <>
      <fieldset>
        <legend className="text-sm font-semibold">{t.against}</legend>
        {crop.targets.spray.map(({ id, name }) => (
          <Checkbox
            key={id}
            label={name}
            name="targets"
            value={id}
            required={!ticked}
            onChange={({ target }) => setTicked(ticked + (target.checked ? 1 : -1))}
          />
        ))}
      </fieldset>
      <div>
        <Input
          label={t.product}
          name="product"
          list={list}
          maxLength={200}
          autoComplete="off"
          onChange={({ target }) => recall(target.value)}
        />
        <datalist id={list}>
          {[...new Set(earlier.map(({ product }) => product ?? ""))].map((product) => (
            <option key={product} value={product} />
          ))}
        </datalist>
      </div>
      <div className="space-y-1">
        <Choice
          label={t.sprayKind}
          options={SPRAY_KINDS}
          name={(each) => crop.spray_kinds.find(({ id }) => id === each)?.name}
          value={kind}
          onChange={setKind}
        />
        <p className="caption">{t.sprayKinds[kind]}</p>
        <input type="hidden" name="spray_kind" value={kind} />
      </div>
      <Input
        label={t.days}
        name="days"
        type="number"
        inputMode="numeric"
        min={1}
        value={days}
        onChange={({ target }) => setDays(target.value)}
      />
    </>
  );
}

function CountInputs({ field, crop }: Props) {
  const t = useLocale().messages.records;
  const [target, setTarget] = useState(crop.targets.count[0]);
  const valueInput = useRef<HTMLInputElement>(null);
  return (
    <>
      {/* A tap moves the focus to the number. An arrow key, whose click event has `detail` 0, does not. */}
      <div onClick={({ detail }) => detail && valueInput.current?.focus()}>
        <TargetChoice options={crop.targets.count} value={target} onChange={setTarget} />
      </div>
      <Input label={t.value} hint={target?.unit ?? t.anyFound} ref={valueInput} autoFocus {...AMOUNT} />
      <StageSelect crop={crop} stage={field.stage} />
    </>
  );
}

function BiofixInputs({ crop }: Props) {
  const { messages } = useLocale();
  const [target, setTarget] = useState(crop.targets.biofix[0]);
  return (
    <>
      <p className="text-muted">{messages.records.biofixNote}</p>
      <TargetChoice options={crop.targets.biofix} value={target} onChange={setTarget} />
    </>
  );
}

function DepthInput({ kind }: { kind: "rain" | "irrigation" }) {
  const { messages, format, units } = useLocale();
  const t = messages.records;
  const hint = kind === "rain" ? t.rainHint : t.irrigationHint[units];
  return <Input label={`${t.kinds[kind]} (${format.unit(DEPTH)})`} hint={hint} autoFocus {...AMOUNT} />;
}

type Target = Schemas["Target"];
type TargetProps = { options: Target[]; value?: Target; onChange: (target?: Target) => void };

function TargetChoice({ options, value, onChange }: TargetProps) {
  const { messages } = useLocale();
  const find = (id: string) => options.find((each) => each.id === id);
  return (
    <div>
      <Choice
        label={messages.records.of}
        options={options.map(({ id }) => id)}
        name={(id) => find(id)?.name}
        value={value?.id}
        onChange={(id) => onChange(find(id))}
      />
      <input type="hidden" name="targets" value={value?.id ?? ""} />
    </div>
  );
}

type StageProps = { crop: Schemas["Crop"]; stage: string | null; required?: boolean };

export function StageSelect({ crop, stage, required }: StageProps) {
  const { messages } = useLocale();
  if (!crop.stages.length) return null;
  return (
    <Select label={messages.field.stage} name="stage" defaultValue={stage ?? ""} required={required}>
      <option value="" hidden={required}>
        {messages.field.noStage}
      </option>
      <Options of={crop.stages} />
    </Select>
  );
}
