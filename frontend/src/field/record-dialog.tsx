import type { ComponentProps } from "react";
import { api, type Schemas } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { dayOf, now } from "@/lib/time";
import { oneOf } from "@/lib/url";
import { ForWriters } from "@/shell/session";
import type { Button } from "@/ui/button";
import { Dialog, DialogButton } from "@/ui/dialog";
import { Loaded, toast } from "@/ui/feedback";
import { Form, type FormValues, Input } from "@/ui/form";
import { RECORD_ICONS } from "./marks";
import { RECORD_INPUTS, SPRAY_KINDS } from "./record-inputs";

type Props = { field: Schemas["Field"]; kind: Schemas["Record"]["kind"]; date?: string };

export const useCrop = (field: Schemas["Field"]) => useApi("/api/v1/crops/{id}", { path: { id: field.crop } });

/** A button that opens the form for one kind of record, dated `date` or else today. */
export function AddRecord({ field, kind, date, children, ...button }: Props & ComponentProps<typeof Button>) {
  const { messages } = useLocale();
  const Icon = RECORD_ICONS[kind];
  return (
    <ForWriters>
      <DialogButton
        size="small"
        dialog={(close) => <RecordDialog {...{ field, kind, date }} onClose={close} />}
        {...button}
      >
        <Icon />
        {children ?? messages.records.add[kind]}
      </DialogButton>
    </ForWriters>
  );
}

function RecordDialog(props: Props & { onClose: () => void }) {
  const { messages } = useLocale();
  const crop = useCrop(props.field);
  return (
    <Dialog title={messages.records.add[props.kind]} note={props.field.name} onClose={props.onClose}>
      <Loaded query={crop}>{(crop) => <RecordForm crop={crop} {...props} />}</Loaded>
    </Dialog>
  );
}

function RecordForm({ field, kind, date, crop, onClose }: Props & { crop: Schemas["Crop"]; onClose: () => void }) {
  const { messages, units } = useLocale();
  const t = messages.records;
  const mutation = useMutation();
  const today = dayOf(now(), field.zone);
  const lastDay = kind !== "note" && field.harvest && field.harvest < today ? field.harvest : today;
  const Inputs = RECORD_INPUTS[kind];

  // A kind's form has no input for the parts that it lacks, so those are null.
  function save({ text, texts, number }: FormValues) {
    const day = text("date") ?? today;
    const body: Schemas["NewRecord"] = {
      kind,
      // With no date, the hub gives a spray the present time, so this morning's rain cannot wash it off.
      date: day === dayOf(now(), field.zone) ? undefined : day,
      time: text("time"),
      targets: texts("targets"),
      value: number("value"),
      unit: units === "f" && (kind === "rain" || kind === "irrigation") ? "in" : undefined,
      stage: text("stage"),
      product: text("product"),
      spray_kind: oneOf(SPRAY_KINDS, text("spray_kind")),
      days: number("days"),
      note: text("note") ?? "",
    };
    mutation.send(
      (query) => api.POST("/api/v1/fields/{id}/records", { params: { path: { id: field.id }, query }, body }),
      () => {
        onClose();
        toast(t.saved[kind]);
      },
    );
  }

  return (
    <Form mutation={mutation} submit={messages.common.save} onSubmit={save}>
      <Inputs field={field} crop={crop} />
      <div className="flex items-end gap-3 *:flex-1">
        <Input label={t.date} name="date" type="date" defaultValue={date ?? lastDay} max={today} required />
        {kind === "spray" && <Input label={t.time} name="time" type="time" />}
      </div>
      <Input
        label={kind === "note" ? t.kinds.note : t.optionalNote}
        name="note"
        maxLength={2000}
        required={kind === "note"}
      />
    </Form>
  );
}
