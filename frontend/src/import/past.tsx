import { RefreshCw, Undo2 } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { type Mutation, useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Age, Card } from "@/ui/content";
import { Confirm, DialogButton } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { Pager } from "@/ui/pager";
import { Problems } from "./problems";
import { RereadDialog } from "./reread";

const PAGE_SIZE = 10;

export function PastImports({ onUndo }: { onUndo: () => void }) {
  const { messages } = useLocale();
  const [page, setPage] = useState(1);
  const imports = useApi(
    "/api/v1/imports",
    { query: { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE } },
    { keep: true },
  );
  return (
    <Card title={messages.import.past}>
      <Loaded query={imports}>
        {({ items, total }) => (
          <>
            {total === 0 && <p className="text-muted">{messages.common.nothingYet}</p>}
            <ul className="divide-y empty:hidden">
              {items.map((each) => (
                <Row key={each.id} past={each} onUndo={onUndo} />
              ))}
            </ul>
            <Pager page={page} size={PAGE_SIZE} total={total} onChange={setPage} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Row({ past, onUndo }: { past: Schemas["Import"]; onUndo: () => void }) {
  const { id, file, station, imported, first_reading: start, last_reading: end, lines } = past;
  const { messages, format } = useLocale();
  const t = messages.import;
  // A search rather than a get, which would fail once an undo has deleted the station.
  const found = useApi("/api/v1/stations", { query: { q: station, limit: 20 } }).data?.items;
  const zone = found?.find(({ id }) => id === station)?.zone;
  const undo = (send: Mutation["send"]) =>
    send((query) => api.DELETE("/api/v1/imports/{id}", { params: { path: { id }, query } }), onUndo);
  return (
    <li className="flex flex-wrap items-center justify-between gap-x-3 gap-y-2 py-3 first:pt-0 last:pb-0">
      <div className="min-w-0">
        <p className="font-semibold">{file}</p>
        <p className="text-sm">
          {station}
          {zone && start && end && ` · ${format.date(start, zone)} – ${format.date(end, zone)}`}
        </p>
        <p className="caption">
          {t.counts.lines}: {format.number(lines)} · <Age time={imported} />
        </p>
        {zone && past.tz && past.tz !== zone && <p className="caption">{t.readIn({ zone: past.tz })}</p>}
      </div>
      <ForWriters>
        <div className="flex flex-wrap gap-2">
          <DialogButton size="small" dialog={(close) => <RereadDialog past={past} onClose={close} />}>
            <RefreshCw />
            {t.reread}
          </DialogButton>
          <Confirm size="small" title={`${t.undo}: ${file}`} note={t.undoNote} submit={t.undo} onConfirm={undo}>
            <Undo2 />
            {t.undo}
          </Confirm>
        </div>
      </ForWriters>
      <div className="w-full space-y-2 empty:hidden">
        <Problems of={past} />
      </div>
    </li>
  );
}
