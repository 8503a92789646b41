/** The season report's sheets on spray cover and on water. */

import { Credit, useAhead } from "@/ahead/cards";
import type { Schemas } from "@/api/client";
import { useApi } from "@/api/hooks";
import { TimelineLegend, TimelinePlot } from "@/charts/timeline";
import { useLocale } from "@/i18n/locale";
import { Card } from "@/ui/content";
import { Loaded, withCommands } from "@/ui/feedback";
import { Balance, useWater, WaterTotals } from "./water";

type Props = { field: Schemas["Field"] };

export const PRINT_CARD = "print:border-0 print:p-0";

export function CoverSheet({ field, first, last }: Props & { first: string; last: string }) {
  const { messages } = useLocale();
  const path = { id: field.id };
  const report = useApi("/api/v1/fields/{id}/report", { path });
  const timeline = useApi("/api/v1/fields/{id}/timeline", { path, query: { from: first, to: last } });
  const credit = useAhead(field).data?.forecast.credit;
  if (report.data?.targets.length === 0) return null;
  return (
    <Card title={messages.report.cover} className={PRINT_CARD}>
      <Loaded query={timeline} skeleton="h-64">
        {(timeline) => (
          <div className="break-inside-avoid space-y-2">
            <div role="img" aria-label={messages.timeline.title}>
              <TimelinePlot timeline={timeline} zone={field.zone} />
            </div>
            <TimelineLegend timeline={timeline} />
            {timeline.forecast && credit && <Credit credit={credit} />}
          </div>
        )}
      </Loaded>
      <Loaded query={report}>
        {({ targets, method }) => (
          <>
            {targets.map((target) => (
              <Disease key={target.id} target={target} zone={field.zone} />
            ))}
            <p className="caption">{method}</p>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Disease({ target, zone }: { target: Schemas["TargetReport"]; zone: string }) {
  const { messages, format } = useLocale();
  const t = messages.report;
  const dates = (name: string, days: string[]) =>
    days.length > 0 && (
      <p className="text-sm">
        <b className="font-semibold">{name}:</b> {days.map((day) => day.replaceAll(" ", "\u00a0")).join("; ")}
      </p>
    );
  return (
    <div className="break-inside-avoid space-y-2 border-t pt-3">
      <h3 className="font-semibold">{target.name}</h3>
      <p>{withCommands(target.summary)}</p>
      {target.watched && (
        <>
          {dates(
            t.calledOn,
            target.called_for.map((day) => format.day(day)),
          )}
          {dates(
            t.uncoveredFrom,
            target.uncovered.map(({ from }) => format.dayAndClock(from, zone)),
          )}
        </>
      )}
    </div>
  );
}

export function WaterSheet({ field }: Props) {
  const { messages } = useLocale();
  const water = useWater(field);
  if (!field.soil) return null;
  return (
    <Card title={messages.water.title} className={`${PRINT_CARD} break-inside-avoid`}>
      <Loaded query={water}>
        {({ totals, days }) =>
          totals ? (
            <>
              <WaterTotals totals={totals} />
              <Balance days={days} />
            </>
          ) : (
            <p className="text-muted">{withCommands(field.water?.reason ?? messages.water.noDays)}</p>
          )
        }
      </Loaded>
    </Card>
  );
}
