import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import type { Mutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Card } from "@/ui/content";
import { Remove } from "@/ui/dialog";
import { RECORD_ICONS } from "./marks";
import { AddRecord, useCrop } from "./record-dialog";

const COLLAPSED_COUNT = 6;
// The rest have their buttons beside the advice, the timeline and the water.
const OTHER_KINDS = ["stage", "biofix", "note"] as const;

type Props = { field: Schemas["Field"]; records: Schemas["Record"][] };

/** A record in words. A count also has its unit, which the hub's summary lacks. */
export function useRecordText(field: Schemas["Field"]) {
  const { format } = useLocale();
  const crop = useCrop(field).data;
  return ({ kind, targets, value, stage, summary }: Schemas["Record"]) => {
    const counted = kind === "count" && crop?.targets.count.find(({ id }) => id === targets[0]);
    if (!counted) return kind === "note" ? "" : summary;
    return [`${counted.name}:`, format.number(value, 2), counted.unit, stage && `(${stage})`].filter(Boolean).join(" ");
  };
}

export function Records({ field, records }: Props) {
  const { messages } = useLocale();
  const kinds = useCrop(field).data?.record_kinds.map(({ id }) => id) ?? [];
  const describe = useRecordText(field);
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
        {OTHER_KINDS.filter((kind) => kinds.includes(kind)).map((kind) => (
          <AddRecord key={kind} field={field} kind={kind} />
        ))}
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
