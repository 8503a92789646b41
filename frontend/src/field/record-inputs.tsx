/** The inputs that each kind of record has besides its date and note. Each is named as the API names that part. */

import { type ComponentType, useId, useRef, useState } from "react";
import type { Schemas } from "@/api/client";
import { useApi } from "@/api/hooks";
import { between, LIMITS } from "@/api/limits";
import { DEPTH } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { Checkbox, Choice, Input, Options, Select } from "@/ui/form";
import { NumberInput } from "@/ui/number-input";

/** With `record`, the inputs start from its values. */
type Props = { field: Schemas["Field"]; crop: Schemas["Crop"]; record?: Schemas["Record"] };

export const SPRAY_KINDS = ["protectant", "systemic"] as const;

export const RECORD_INPUTS: Record<Schemas["Record"]["kind"], ComponentType<Props>> = {
  spray: SprayInputs,
  count: CountInputs,
  biofix: BiofixInputs,
  stage: ({ field, crop, record }) => <StageSelect crop={crop} stage={(record ?? field).stage} required />,
  rain: ({ record }) => <DepthInput record={record} kind="rain" />,
  irrigation: ({ record }) => <DepthInput record={record} kind="irrigation" />,
  note: () => null,
};

/** Newest first. */
export const useRecords = (id: string | null) =>
  useApi("/api/v1/fields/{id}/records", id ? { path: { id }, query: { all: true, limit: 1000 } } : null);

/** No target is ticked at first: a spray on the wrong one would lower its level. */
function SprayInputs({ field, crop, record }: Props) {
  const t = useLocale().messages.records;
  const list = useId();
  const earlier = useRecords(field.id).data?.items.filter(({ product }) => product) ?? [];
  const isAgainst = ({ id }: Target) => record?.targets.includes(id);
  const [ticked, setTicked] = useState(crop.targets.spray.filter(isAgainst).length);
  const [kind, setKind] = useState(record?.spray_kind ?? "protectant");
  // The record that the label's days are taken from.
  const [label, setLabel] = useState(record);

  function recall(name: string) {
    const last = earlier.find(({ product }) => product === name);
    if (!last) return;
    setKind(last.spray_kind ?? "protectant");
    setLabel(last);
  }

  return (
    <>
      <fieldset>
        <legend className="text-sm font-semibold">{t.against}</legend>
        {crop.targets.spray.map((target) => (
          <Checkbox
            key={target.id}
            label={target.name}
            name="targets"
            value={target.id}
            defaultChecked={isAgainst(target)}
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
          defaultValue={record?.product ?? ""}
          maxLength={LIMITS.name}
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
      <NumberInput
        key={label?.id}
        label={t.days}
        name="days"
        whole
        min={1}
        max={LIMITS.sprayDays}
        defaultValue={label?.days}
      />
    </>
  );
}

function CountInputs({ field, crop, record }: Props) {
  const t = useLocale().messages.records;
  const [target, setTarget] = useState(firstChoice(crop.targets.count, record));
  const valueInput = useRef<HTMLInputElement>(null);
  return (
    <>
      {/* A tap moves the focus to the number. An arrow key, whose click event has `detail` 0, does not. */}
      <div onClick={({ detail }) => detail && valueInput.current?.focus()}>
        <TargetChoice options={crop.targets.count} value={target} onChange={setTarget} />
      </div>
      <NumberInput
        label={t.value}
        hint={target?.unit ?? t.anyFound}
        name="value"
        min={0}
        max={target?.most ?? LIMITS.count}
        defaultValue={record?.value}
        ref={valueInput}
        autoFocus
        required
      />
      <StageSelect crop={crop} stage={(record ?? field).stage} />
    </>
  );
}

function BiofixInputs({ crop, record }: Props) {
  const { messages } = useLocale();
  const [target, setTarget] = useState(firstChoice(crop.targets.biofix, record));
  return (
    <>
      <p className="text-muted">{messages.records.biofixNote}</p>
      <TargetChoice options={crop.targets.biofix} value={target} onChange={setTarget} />
    </>
  );
}

function DepthInput({ kind, record }: Pick<Props, "record"> & { kind: "rain" | "irrigation" }) {
  const { messages, format, units } = useLocale();
  const t = messages.records;
  const hint = kind === "rain" ? t.rainHint : t.irrigationHint[units];
  const depth = format.convert(DEPTH, record?.value);
  // A gauge may be empty, but an irrigation has some water.
  const range = between([kind === "rain" ? 0 : 0.001, LIMITS.depth[kind]], format.scale(DEPTH));
  return (
    <NumberInput
      label={`${t.kinds[kind]} (${format.unit(DEPTH)})`}
      hint={hint}
      name="value"
      {...range}
      defaultValue={depth && Number(depth.toFixed(3))}
      autoFocus
      required
    />
  );
}

type Target = Schemas["Target"];
type TargetProps = { options: Target[]; value?: Target; onChange: (target?: Target) => void };

const firstChoice = (options: Target[], record?: Schemas["Record"]) =>
  options.find(({ id }) => record?.targets.includes(id)) ?? options[0];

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
