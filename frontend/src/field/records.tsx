import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import type { Mutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Card } from "@/ui/content";
import { Remove } from "@/ui/dialog";
import { RECORD_ICONS } from "./marks";
import { AddRecord, EditRecord, useCrop } from "./record-dialog";
import { isOutside } from "./season-dates";

const COLLAPSED_COUNT = 6;
// The rest have their buttons beside the advice, the timeline and the water.
const OTHER_KINDS = ["stage", "biofix", "note"] as const;
// An ended field has no advice, but a forgotten spray still belongs in its report.
const KINDS_ONCE_ENDED = ["spray", "count", ...OTHER_KINDS] as const;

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
  const describe = useRecordText(field);
  const [all, setAll] = useState(false);
  return (
    <Card title={messages.records.title}>
      {!records.length && <p className="text-muted">{messages.records.none}</p>}
      <ul className="divide-y empty:hidden">
        {records.slice(0, all ? undefined : COLLAPSED_COUNT).map((record) => (
          <Row key={record.id} field={field} record={record} text={describe(record)} />
        ))}
      </ul>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {!all && records.length > COLLAPSED_COUNT && (
          <Button size="small" variant="ghost" onClick={() => setAll(true)}>
            {messages.records.showAll({ count: records.length })}
          </Button>
        )}
        {(field.status === "ended" ? KINDS_ONCE_ENDED : OTHER_KINDS).map((kind) => (
          <AddRecord key={kind} field={field} kind={kind} />
        ))}
      </div>
    </Card>
  );
}

const shorten = (text: string) => text.replace(/^(.{60}).+/u, "$1…");

function Row({ field, record, text }: Pick<Props, "field"> & { record: Schemas["Record"]; text: string }) {
  const { messages, format } = useLocale();
  const { id, kind, date, note } = record;
  const Icon = RECORD_ICONS[kind];
  const title = `${messages.records.kinds[kind]}, ${format.date(date)}`;
  // A day may have several of one kind.
  const which = `${title}: ${text || shorten(note)}`;
  const remove = (send: Mutation["send"]) =>
    send((query) => api.DELETE("/api/v1/records/{id}", { params: { path: { id }, query } }));
  return (
    <li className="flex items-start gap-3 py-2.5 first:pt-0">
      <Icon className="mt-0.5 size-7 shrink-0 rounded-full bg-ink p-1.5 text-page" />
      <div className="min-w-0 flex-1">
        <p className="font-semibold">{title}</p>
        <p>{text}</p>
        <p className="text-muted">{note}</p>
        {isOutside(field, record) && <p className="text-sm font-semibold text-moderate">{messages.records.outside}</p>}
      </div>
      <ForWriters>
        <div className="-mr-2 flex">
          <EditRecord field={field} record={record} title={which} />
          <Remove title={which} note={messages.records.removeNote} onConfirm={remove} />
        </div>
      </ForWriters>
    </li>
  );
}
