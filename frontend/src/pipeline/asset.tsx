import { CornerDownRight, GitBranch } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { MISSING } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { Button } from "@/ui/button";
import { Age, Badge, Code, Fact, Facts } from "@/ui/content";
import { Dialog } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { CursorPager } from "@/ui/pager";

const MAX_EXTRA_LENGTH = 600;

type Props = { asset: Schemas["Asset"]; graph: Schemas["Graph"] };

export function AssetDialog({ asset, graph, onClose }: Props & { onClose: () => void }) {
  const { messages, format } = useLocale();
  const t = messages.pipeline;
  return (
    <Dialog wide title={`${t.asset}: ${asset.name}`} note={asset.uri} onClose={onClose}>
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
                    <Lineage id={id} graph={graph} />
                    <Code>{clipped(JSON.stringify(extra))}</Code>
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

const clipped = (text: string) => (text.length > MAX_EXTRA_LENGTH ? `${text.slice(0, MAX_EXTRA_LENGTH)}…` : text);

/** The runs behind an event, newest first, each with the assets whose events it took. */
function Lineage({ id, graph }: { id: number; graph: Schemas["Graph"] }) {
  const { messages, format } = useLocale();
  const t = messages.pipeline;
  const lineage = useApi("/api/v1/events/{id}/lineage", { path: { id } }, { every: POLL.never });
  return (
    <Loaded query={lineage} skeleton="h-12">
      {({ runs, events, complete }) => (
        <ol aria-label={t.lineage} className="space-y-1.5 text-sm">
          {runs.map((run) => {
            const taken = graph.assets.flatMap(({ uri, name }) => {
              const count = events.filter((event) => event.asset === uri && run.inputs.includes(event.id)).length;
              return count ? `${name} (${t.events({ count })})` : [];
            });
            return (
              <li key={run.id} className="flex gap-2">
                <CornerDownRight className="mt-0.5 size-4 shrink-0 text-muted" />
                <span>
                  <b>{run.job}</b>, {format.seconds(run.started, graph.zone)}: {taken.join(", ") || t.causes[run.cause]}
                </span>
              </li>
            );
          })}
          {!complete && <li className="text-muted">{t.pruned}</li>}
          {complete && !runs.length && <li className="text-muted">{t.origin}</li>}
        </ol>
      )}
    </Loaded>
  );
}
