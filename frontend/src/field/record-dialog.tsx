import { useRef, useState } from "react";
import { api, type Schemas } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { dayOf, now } from "@/lib/time";
import { ForWriters } from "@/shell/session";
import { Dialog, DialogButton } from "@/ui/dialog";
import { Loaded, toast } from "@/ui/feedback";
import { Checkbox, Choice, Form, type FormValues, Input } from "@/ui/form";
import { StageSelect } from "./field-dialog";
import { RECORD_ICONS } from "./marks";

type Props = { field: Schemas["Field"]; kind: Schemas["Record"]["kind"] };

export function AddRecord({ field, kind, className }: Props & { className?: string }) {
  const { messages } = useLocale();
  const Icon = RECORD_ICONS[kind];
  return (
    <ForWriters>
      <DialogButton
        size="small"
        className={className}
        dialog={(close) => <RecordDialog field={field} kind={kind} onClose={close} />}
      >
        <Icon />
        {messages.records.add[kind]}
      </DialogButton>
    </ForWriters>
  );
}

function RecordDialog({ field, kind, onClose }: Props & { onClose: () => void }) {
  const { messages } = useLocale();
  const crop = useApi("/api/v1/crops/{id}", { path: { id: field.crop } });
  return (
    <Dialog title={messages.records.add[kind]} note={field.name} onClose={onClose}>
      <Loaded query={crop}>{(crop) => <RecordForm {...{ field, kind, crop, onClose }} />}</Loaded>
    </Dialog>
  );
}

/** Inputs have defaults, except a count's value and a spray's target: a spray on the wrong one would lower its level. */
function RecordForm({ field, kind, crop, onClose }: Props & { crop: Schemas["Crop"]; onClose: () => void }) {
  const { messages } = useLocale();
  const t = messages.records;
  const mutation = useMutation();
  const options = kind === "note" ? [] : crop.targets[kind];
  const [targets, setTargets] = useState(kind === "spray" ? [] : options.slice(0, 1).map(({ id }) => id));
  const today = dayOf(now(), field.zone);
  const valueInput = useRef<HTMLInputElement>(null);

  function save({ text, number }: FormValues) {
    const counted = kind === "count" ? { value: number("value"), stage: text("stage") } : {};
    const body = { kind, targets, date: text("date") ?? today, note: text("note") ?? "", ...counted };
    const path = { id: field.id };
    mutation.send(
      (query) => api.POST("/api/v1/fields/{id}/records", { params: { path, query }, body }),
      () => {
        onClose();
        toast(t.saved[kind]);
      },
    );
  }

  return (
    <Form mutation={mutation} submit={messages.common.save} onSubmit={save}>
      {kind === "biofix" && <p className="text-muted">{t.biofixNote}</p>}
      {kind === "spray" && (
        <fieldset>
          <legend className="text-sm font-semibold">{t.against}</legend>
          {options.map(({ id, name }) => (
            <Checkbox
              key={id}
              label={name}
              checked={targets.includes(id)}
              required={!targets.length}
              onChange={({ target }) =>
                setTargets(target.checked ? [...targets, id] : targets.filter((each) => each !== id))
              }
            />
          ))}
        </fieldset>
      )}
      {(kind === "count" || kind === "biofix") && (
        // A tap moves the focus to the number. An arrow key, whose click event has `detail` 0, does not.
        <div onClick={({ detail }) => detail && valueInput.current?.focus()}>
          <Choice
            label={t.of}
            options={options.map(({ id }) => id)}
            name={(id) => options.find((each) => each.id === id)?.name}
            value={targets[0]}
            onChange={(id) => setTargets([id])}
          />
        </div>
      )}
      {kind === "count" && (
        <>
          <Input
            label={t.value}
            hint={options.find(({ id }) => id === targets[0])?.unit ?? t.noThreshold}
            name="value"
            ref={valueInput}
            type="number"
            inputMode="decimal"
            min={0}
            step="any"
            autoFocus
            required
          />
          <StageSelect crop={crop} stage={field.stage} />
        </>
      )}
      <Input label={t.date} name="date" type="date" defaultValue={today} max={today} required />
      <Input
        label={kind === "note" ? t.kinds.note : t.optionalNote}
        name="note"
        maxLength={2000}
        required={kind === "note"}
      />
    </Form>
  );
}
