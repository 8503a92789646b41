import type { ReactNode } from "react";
import type { Channel } from "@/api/channels";
import { TimeChart } from "@/charts";
import { channelTone, Flag, Legend, LegendItem, LineSample, Swatch } from "@/charts/parts";
import type { Point } from "@/charts/time-chart";
import { Zoomable } from "@/charts/zoom";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { Card, Table } from "@/ui/content";
import { ErrorNotice, Loaded } from "@/ui/feedback";
import { hasValues, type Range, stepsOf, useSeries } from "./series";

const DASHES = [undefined, "7 3", "2 3", "9 3 2 3"];
export const MAX_COMPARED = DASHES.length;

type Props = {
  ids: string[];
  channel: Channel;
  range: Range;
  zone: string;
  action: ReactNode;
  onZoom: (range: Range) => void;
};

export function Comparison({ ids, channel, range, zone, action, onZoom }: Props) {
  const { messages, format } = useLocale();
  const t = messages.history;
  const queries = [
    useSeries(ids[0], channel, range),
    useSeries(ids[1], channel, range),
    useSeries(ids[2], channel, range),
    useSeries(ids[3], channel, range),
  ] as const;
  const title = format.title(channel);
  const note = `${format.dateAndClock(range.from, zone)} – ${format.dateAndClock(range.to, zone)} · ${zone}`;
  // While a new range loads, the old one stays up, faded. Another channel's or station's values never do,
  // nor any once the hub has refused the new range.
  const traces = queries.flatMap(({ data: series, error }, index) => {
    if (error?.status || series?.channel !== channel.id || series.station !== ids[index]) return [];
    const tone = ids.length > 1 ? `series-${index + 1}` : channelTone(channel);
    return { series, name: series.station, tone, dash: DASHES[index], ...stepsOf(series, channel, zone) };
  });
  const summed = channel.summary === "sum";
  const loading = queries.some(({ isLoading }) => isLoading);

  return (
    <Card title={title} note={note} action={action} aria-busy={loading}>
      {queries.slice(1).map(({ error }, index) => (
        <ErrorNotice key={index} error={error?.status ? error : undefined} />
      ))}
      <Loaded query={queries[0]} skeleton="h-72">
        {({ step }) => (
          <>
            <div className={cn("h-72 transition-opacity delay-300 lg:h-96", loading && "opacity-50")}>
              {loading || traces.some(({ series }) => hasValues(series)) ? (
                <Zoomable {...range} onZoom={onZoom}>
                  <TimeChart label={title} {...{ channel, zone, traces, ...range }} />
                </Zoomable>
              ) : (
                <p className="grid h-full place-items-center rounded-xl bg-well p-4 text-center text-muted">
                  {t.nothing}
                </p>
              )}
            </div>
            <Legend>
              <LegendItem mark={<Swatch tone={traces[0]?.tone ?? channelTone(channel)} opacity={summed ? 1 : 0.25} />}>
                {(summed ? t.bar : t.band)({ step: format.span(traces[0]?.step ?? step * 1000) })}
              </LegendItem>
              <LegendItem mark={<Flag />}>{t.flaggedNote}</LegendItem>
              <LegendItem mark={null}>{summed ? t.barGaps : t.gaps}</LegendItem>
              <LegendItem mark={null}>{t.dragToZoom}</LegendItem>
            </Legend>
            <Table
              label={title}
              columns={[messages.common.station, ...(summed ? [t.total, t.highestBar] : [t.lowest, t.highest])]}
            >
              {traces.map(({ points, name, tone, dash }) => (
                <tr key={name}>
                  <th scope="row" className="font-semibold">
                    <span className="flex items-center gap-2 wrap-anywhere">
                      {summed ? <Swatch tone={tone} /> : <LineSample tone={tone} dash={dash} />}
                      {name}
                    </span>
                  </th>
                  {figuresOf(points, summed).map((value, index) => (
                    <td key={index}>{format.measure(channel, value)}</td>
                  ))}
                </tr>
              ))}
            </Table>
          </>
        )}
      </Loaded>
    </Card>
  );
}

const valuesOf = (points: Point[], key: "min" | "mean" | "max") => points.flatMap((point) => point[key] ?? []);

/** The table's two figures: the lowest and highest value, or for a summed channel the total and the highest bar. */
function figuresOf(points: Point[], summed: boolean) {
  const means = valuesOf(points, "mean");
  if (!means.length) return [null, null];
  if (summed) return [means.reduce((sum, value) => sum + value), Math.max(...means)];
  return [Math.min(...means, ...valuesOf(points, "min")), Math.max(...means, ...valuesOf(points, "max"))];
}
