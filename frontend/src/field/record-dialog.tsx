import { Pencil } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { api, type Schemas } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { LIMITS } from "@/api/limits";
import { useLocale } from "@/i18n/locale";
import { addDays, dayOf, iso, now, toWall, useNow } from "@/lib/time";
import { oneOf } from "@/lib/url";
import { ForWriters } from "@/shell/session";
import type { Button } from "@/ui/button";
import { Dialog, DialogButton } from "@/ui/dialog";
import { Loaded, toast } from "@/ui/feedback";
import { Form, type FormValues, Input, NOT_BLANK } from "@/ui/form";
import { RECORD_ICONS } from "./marks";
import { RECORD_INPUTS, SPRAY_KINDS } from "./record-inputs";

type Props = { field: Schemas["Field"]; kind: Schemas["Record"]["kind"]; date?: string; record?: Schemas["Record"] };

export const useCrop = (field: Schemas["Field"]) => useApi("/api/v1/crops/{id}", { path: { id: field.crop } });

/** A button that opens the form for one kind of record, dated `date` or else today. Before planting, only notes. */
export function AddRecord({ field, kind, date, children, ...button }: Props & ComponentProps<typeof Button>) {
  const { messages } = useLocale();
  const Icon = RECORD_ICONS[kind];
  const crop = useCrop(field).data;
  if (crop?.record_kinds.every(({ id }) => id !== kind) || (field.status === "not_planted" && kind !== "note"))
    return null;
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

/** The pencil at the end of a record's row. `title` tells it from the other rows'. */
export function EditRecord({ field, record, title }: Required<Pick<Props, "field" | "record">> & { title: string }) {
  const { messages } = useLocale();
  return (
    <DialogButton
      variant="ghost"
      size="icon"
      aria-label={`${messages.common.edit}: ${title}`}
      dialog={(close) => <RecordDialog {...{ field, record }} kind={record.kind} onClose={close} />}
    >
      <Pencil />
    </DialogButton>
  );
}

function RecordDialog(props: Props & { onClose: () => void }) {
  const t = useLocale().messages.records;
  const crop = useCrop(props.field);
  return (
    <Dialog title={props.record ? t.edit : t.add[props.kind]} note={props.field.name} onClose={props.onClose}>
      <Loaded query={crop}>{(crop) => <RecordForm crop={crop} {...props} />}</Loaded>
    </Dialog>
  );
}

/** The days that the hub takes a record for: those of the season that have come, or for a note any recent one. */
function allowedDays({ planted, harvest }: Schemas["Field"], kind: Props["kind"], today: string) {
  if (kind !== "note" && planted && harvest) return { min: planted, max: harvest < today ? harvest : today };
  return { min: addDays(planted ?? today, -LIMITS.daysBeforePlanting), max: today };
}

function RecordForm({
  field,
  kind,
  date,
  record,
  crop,
  onClose,
}: Props & { crop: Schemas["Crop"]; onClose: () => void }) {
  const { messages, units } = useLocale();
  const t = messages.records;
  const mutation = useMutation();
  const [today, clock] = iso(toWall(useNow(), field.zone)).split("T") as [string, string];
  const days = allowedDays(field, kind, today);
  const [day, setDay] = useState(record?.date ?? date ?? days.max);
  const Inputs = RECORD_INPUTS[kind];

  // A kind's form has no input for the parts that it lacks, so those are null.
  const read = ({ text, texts, number }: FormValues) => ({
    time: text("time"),
    targets: texts("targets"),
    value: number("value"),
    stage: text("stage"),
    product: text("product"),
    spray_kind: oneOf(SPRAY_KINDS, text("spray_kind")),
    days: number("days"),
    note: text("note") ?? "",
  });

  function save(entries: FormValues, initial: FormValues) {
    const unit = units === "f" && (kind === "rain" || kind === "irrigation") ? ("in" as const) : undefined;
    const close = (text: string) => () => {
      onClose();
      toast(text);
    };
    if (record) {
      // What was not touched is left out, so a depth is not rounded and a count's stage does not become a sighting.
      const body = { ...changed(read(initial), read(entries)), date: day, time: entries.text("time"), unit };
      const path = { id: record.id };
      mutation.send(
        (query) => api.PATCH("/api/v1/records/{id}", { params: { path, query }, body }),
        close(t.corrected),
      );
    } else {
      // With no date, the hub gives a spray the present time, so this morning's rain cannot wash it off.
      const body = { ...read(entries), kind, unit, date: day === dayOf(now(), field.zone) ? undefined : day };
      const path = { id: field.id };
      mutation.send(
        (query) => api.POST("/api/v1/fields/{id}/records", { params: { path, query }, body }),
        close(t.saved[kind]),
      );
    }
  }

  return (
    <Form mutation={mutation} submit={messages.common.save} onSubmit={save}>
      <Inputs field={field} crop={crop} record={record} />
      <div className="flex items-end gap-3 *:flex-1">
        <Input
          label={t.date}
          type="date"
          value={day}
          onChange={({ target }) => setDay(target.value)}
          // A record that new dates have left outside the season may stay where it is.
          {...(day === record?.date && (day < days.min || day > days.max) ? {} : days)}
          required
        />
        {kind === "spray" && (
          <Input
            label={t.time}
            name="time"
            type="time"
            defaultValue={record?.time?.slice(0, 5)}
            max={day === today ? clock.slice(0, 5) : undefined}
          />
        )}
      </div>
      <Input
        label={kind === "note" ? t.kinds.note : t.optionalNote}
        name="note"
        defaultValue={record?.note}
        maxLength={LIMITS.note}
        {...(kind === "note" && { required: true, pattern: NOT_BLANK })}
      />
    </Form>
  );
}

function changed<T extends object>(before: T, after: T): Partial<T> {
  const differs = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(before[name as keyof T]);
  return Object.fromEntries(Object.entries(after).filter(differs)) as Partial<T>;
}
