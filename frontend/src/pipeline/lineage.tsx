import { CornerDownRight } from "lucide-react";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { formatWallTime } from "@/history/series";
import { useLocale } from "@/i18n/locale";
import { href } from "@/lib/url";
import { Dialog } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { Link } from "@/ui/link";

export function EventLineage({ id, zone }: { id: number; zone: string }) {
  const query = useApi("/api/v1/events/{id}/lineage", { path: { id } }, { every: POLL.never });
  return (
    <Loaded query={query} skeleton="h-12">
      {(lineage) => <Steps lineage={lineage} zone={zone} />}
    </Loaded>
  );
}

export function FieldLineageDialog({ id, zone, onClose }: { id: string; zone: string; onClose: () => void }) {
  const { messages } = useLocale();
  const query = useApi("/api/v1/fields/{id}/lineage", { path: { id } }, { every: POLL.never });
  return (
    <Dialog wide title={messages.pipeline.fieldLineage} onClose={onClose}>
      <Loaded query={query}>{(lineage) => <Steps lineage={lineage} zone={zone} />}</Loaded>
    </Dialog>
  );
}

/** The assets behind an event, down to the readings, each with the stations, fields and hours that changed. */
function Steps({ lineage: { steps, runs, complete }, zone }: { lineage: Schemas["Lineage"]; zone: string }) {
  const { messages, format } = useLocale();
  const t = messages.pipeline;
  return (
    <ol aria-label={t.lineage} className="space-y-3 text-sm">
      {steps.map(({ asset, name, job, time, events, periods, more }) => (
        <li key={asset} className="flex gap-2">
          <CornerDownRight className="mt-0.5 size-4 shrink-0 text-muted" />
          <div className="min-w-0 wrap-anywhere">
            <p>
              <b>{name}</b>{" "}
              <span className="text-muted">
                {job && `${t.from({ job })} · `}
                {t.events({ count: events })} · {format.dayAndClock(time, zone)}
              </span>
            </p>
            <Periods periods={periods} />
            {more > 0 && <p className="text-muted">{t.more({ count: more })}</p>}
          </div>
        </li>
      ))}
      {!complete && <li className="text-muted">{t.pruned}</li>}
      {complete && !runs.length && <li className="text-muted">{t.origin}</li>}
    </ol>
  );
}

/** Each links to its hours on the History page. */
export function Periods({ periods }: { periods: Schemas["ChangedPeriod"][] }) {
  return periods.map(({ station, zone, start, stop, text }, index) => (
    <p key={index} className="py-1 text-sm first-letter:uppercase">
      {zone && start && stop ? (
        <Link
          className="text-brand underline"
          href={href("/history/", {
            station,
            from: formatWallTime(Date.parse(start), zone),
            to: formatWallTime(Date.parse(stop), zone),
          })}
        >
          {text}
        </Link>
      ) : (
        text
      )}
    </p>
  ));
}
