import { GitBranch } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { MISSING } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { Button } from "@/ui/button";
import { Age, Badge, Disclosure, Fact, Facts } from "@/ui/content";
import { Dialog } from "@/ui/dialog";
import { Loaded, Notice } from "@/ui/feedback";
import { CursorPager } from "@/ui/pager";
import { Extra } from "./extra";
import { EventLineage } from "./lineage";

type Props = { asset: Schemas["Asset"]; graph: Schemas["Graph"] };

export function AssetDialog({ asset, graph, onClose }: Props & { onClose: () => void }) {
  const { messages, format } = useLocale();
  const t = messages.pipeline;
  return (
    <Dialog wide title={`${t.asset}: ${asset.name}`} note={asset.uri} onClose={onClose}>
      {asset.problem && <Notice tone="warning">{asset.problem}</Notice>}
      <Facts className="sm:grid-cols-4">
        <Fact name={t.updated}>
          {asset.updated ? <Age time={asset.updated} /> : t.never}{" "}
          {asset.stale && <Badge tone="warning">{t.stale}</Badge>}
        </Fact>
        <Fact name={t.freshFor}>{asset.fresh_for ? format.span(asset.fresh_for * 1000) : MISSING}</Fact>
        <Fact name={t.producers}>{asset.producers.join(", ") || MISSING}</Fact>
        <Fact name={t.consumers}>{asset.consumers.join(", ") || MISSING}</Fact>
      </Facts>
      <h3 className="font-semibold">{t.causes.assets}</h3>
      <Events asset={asset} graph={graph} />
    </Dialog>
  );
}

function Events({ asset, graph }: Props) {
  const { messages, format } = useLocale();
  const t = messages.pipeline;
  const [before, setBefore] = useState<number>();
  const [open, setOpen] = useState<number>();
  // Polling stops while an event is open, so that it does not scroll out of the list.
  const every = open === undefined ? POLL.often : POLL.never;
  const events = useApi("/api/v1/events", { query: { asset: asset.uri, before, limit: 8 } }, { every, keep: true });
  return (
    <Loaded query={events}>
      {({ items, next }) => (
        <>
          {!items.length && <p className="text-muted">{messages.common.nothingYet}</p>}
          <ol className="divide-y">
            {items.map(({ id, time, source, extra }) => (
              <li key={id} className="space-y-2 py-2">
                <div className="flex items-center justify-between gap-3">
                  <div>
                    <p className="font-medium tabular-nums">
                      {format.day(time, graph.zone)} {format.seconds(time, graph.zone)}
                    </p>
                    <p className="caption">{source ? t.from({ job: source.job }) : t.fromOutside}</p>
                  </div>
                  <Button
                    size="small"
                    aria-expanded={open === id}
                    onClick={() => setOpen(open === id ? undefined : id)}
                  >
                    <GitBranch />
                    {t.lineage}
                  </Button>
                </div>
                {open === id && (
                  <>
                    <EventLineage id={id} zone={graph.zone} />
                    <Disclosure title={t.extra}>
                      <Extra value={extra} />
                    </Disclosure>
                  </>
                )}
              </li>
            ))}
          </ol>
          <CursorPager before={before} next={next} onChange={setBefore} />
        </>
      )}
    </Loaded>
  );
}
