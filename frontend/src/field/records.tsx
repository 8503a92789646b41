import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { type Mutation, useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Card } from "@/ui/content";
import { Remove } from "@/ui/dialog";
import { RECORD_ICONS } from "./marks";
import { AddRecord } from "./record-dialog";

const COLLAPSED_COUNT = 6;

type Props = { field: Schemas["Field"]; records: Schemas["Record"][] };

export const useRecords = (id: string) =>
  useApi("/api/v1/fields/{id}/records", { path: { id }, query: { limit: 1000 } });

/** The field's crop, and a record in words: what it was about, and a count's value. */
export function useRecordDescriptions(field: Schemas["Field"]) {
  const { format } = useLocale();
  const crop = useApi("/api/v1/crops/{id}", { path: { id: field.crop } }).data;
  function describe({ kind, targets, value, stage }: Schemas["Record"]) {
    const known = targets.map((id) =>
      kind === "note" ? undefined : crop?.targets[kind].find((each) => each.id === id),
    );
    const names = targets.map((id, index) => known[index]?.name ?? id).join(", ");
    if (value === null) return names;
    return `${names}: ${[format.number(value, 2), known[0]?.unit, stage && `(${stage})`].filter(Boolean).join(" ")}`;
  }
  return { crop, describe };
}

export function Records({ field, records }: Props) {
  const { messages } = useLocale();
  const { crop, describe } = useRecordDescriptions(field);
  const [all, setAll] = useState(false);
  return (
    <Card title={messages.records.title}>
      {!records.length && <p className="text-muted">{messages.records.none}</p>}
      <ul className="divide-y empty:hidden">
        {records.slice(0, all ? undefined : COLLAPSED_COUNT).map((record) => (
          <Row key={record.id} record={record} text={describe(record)} />
        ))}
      </ul>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {!all && records.length > COLLAPSED_COUNT && (
          <Button size="small" variant="ghost" onClick={() => setAll(true)}>
            {messages.records.showAll({ count: records.length })}
          </Button>
        )}
        {!!crop?.targets.biofix.length && <AddRecord field={field} kind="biofix" />}
        <AddRecord field={field} kind="note" />
      </div>
    </Card>
  );
}

function Row({ record: { id, kind, date, note }, text }: { record: Schemas["Record"]; text: string }) {
  const { messages, format } = useLocale();
  const Icon = RECORD_ICONS[kind];
  const title = `${messages.records.kinds[kind]}, ${format.date(date)}`;
  const remove = (send: Mutation["send"]) =>
    send((query) => api.DELETE("/api/v1/records/{id}", { params: { path: { id }, query } }));
  return (
    <li className="flex items-start gap-3 py-2.5 first:pt-0">
      <Icon className="mt-0.5 size-7 shrink-0 rounded-full bg-ink p-1.5 text-page" />
      <div className="min-w-0 flex-1">
        <p className="font-semibold">{title}</p>
        <p>{text}</p>
        <p className="text-muted">{note}</p>
      </div>
      <ForWriters>
        <Remove title={title} note={messages.records.removeNote} onConfirm={remove} />
      </ForWriters>
    </li>
  );
}
