/** Rain, and each target's infection periods, cover and level, on one axis of days. It needs no charting library. */

import { SprayCan } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { DEPTH } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { DAY, toWall } from "@/lib/time";
import { type Level, LEVEL_FILL } from "@/ui/level";
import { Legend, LegendItem } from "./parts";
import { timeTicks } from "./ticks";

type Timeline = Schemas["Timeline"];
type Props = { timeline: Timeline; zone: string; selected?: string };

const LOOK = {
  uncovered: "rounded-xs bg-high-solid",
  covered: "rounded-xs border border-edge bg-card",
  cover: "rounded-full bg-brand/35",
  rain: "bg-channel-rain",
  forecast: "border-l border-dashed border-forecast bg-forecast-soft",
  unknown: "hatched",
};
// A level shows by its height as well as its colour.
const LEVEL_HEIGHT: Record<Level, string> = { high: "h-2", moderate: "h-1", low: "h-0.5 bg-low", unknown: "h-0" };
// So that a drizzle does not fill the lane.
const LEAST_RAIN_SCALE = 10;
// Over a longer span, a spray's icon would hide the cover that it gave.
const LONGEST_WITH_ICONS = 45 * DAY;

/** A pest has no infection periods, so it gets a lane only once it has been sprayed against. */
export const drawnTargets = ({ targets }: Timeline) =>
  targets.filter(({ kind, covers }) => kind === "disease" || covers.length);

export function TimelinePlot({ timeline, zone, selected }: Props) {
  const { messages, format } = useLocale();
  // Everything is placed by the station's wall clock, on which each day is equally wide.
  const [start, end] = [Date.parse(timeline.first), Date.parse(timeline.last) + DAY];
  const wall = (time: string) => toWall(Date.parse(time), zone);
  const at = (time: number) => Math.min(Math.max((time - start) / (end - start), 0), 1) * 100;
  const between = (from: number, to: number) => ({ left: `${at(from)}%`, width: `${at(to) - at(from)}%` });
  const period = ({ from, to }: { from: string; to: string }) => between(wall(from), wall(to));
  const day = (date: string) => between(Date.parse(date), Date.parse(date) + DAY);

  const axis = timeTicks(start, end - DAY, "UTC", format);
  const rain = new Map(timeline.rain.map(({ date }) => [date, timeline.rain.filter((each) => each.date === date)]));
  const wettest = Math.max(0, ...[...rain.values()].map((parts) => parts.reduce((sum, { depth }) => sum + depth, 0)));
  const t = messages.timeline;
  const rainNote = !rain.size
    ? t.noRainData
    : wettest
      ? t.wettest({ depth: format.measure(DEPTH, wettest) })
      : t.noRain;

  return (
    <div className="relative isolate select-none">
      <div className="absolute inset-x-0 top-0 bottom-5 -z-10 *:absolute *:inset-y-0">
        {timeline.forecast && timeline.measured_to && (
          <div data-part="forecast" className={LOOK.forecast} style={between(wall(timeline.measured_to), end)} />
        )}
        {axis.ticks.map((tick) => (
          <div key={tick} className="border-l" style={{ left: `${at(tick)}%` }} />
        ))}
        {selected && <div className="rounded-xs bg-ink/10" style={day(selected)} />}
      </div>

      <Lane name={messages.records.kinds.rain} note={rainNote} className={wettest ? "h-10" : "h-1"}>
        {[...rain].map(([date, parts]) => (
          <div key={date} data-part="rain" className="inset-y-0 flex flex-col-reverse items-center" style={day(date)}>
            {parts.map(({ depth, source }) => (
              <div
                key={source}
                className={cn("min-h-0.5 w-3/4", source === "forecast" ? "bg-forecast/60" : LOOK.rain)}
                style={{ height: `${(depth / Math.max(wettest, LEAST_RAIN_SCALE)) * 100}%` }}
              />
            ))}
          </div>
        ))}
      </Lane>

      {drawnTargets(timeline).map(({ id, name, days, infections, covers }) => (
        <Lane key={id} name={name} className="h-13">
          {days.map(({ date, level, forecast }) => (
            <div
              key={date}
              className={cn(
                "bottom-0",
                level === "unknown" ? ["top-0", LOOK.unknown] : [LEVEL_FILL[level], LEVEL_HEIGHT[level]],
                forecast && "opacity-55",
              )}
              style={day(date)}
            />
          ))}
          {infections.map((each) => (
            <div
              key={each.from}
              data-part={each.covered ? "covered" : "uncovered"}
              className={cn(
                "top-0 h-4.5 min-w-0.75",
                LOOK[each.covered ? "covered" : "uncovered"],
                each.forecast && "opacity-55",
              )}
              style={period(each)}
            />
          ))}
          {covers.map((each, index) => (
            <div key={index} data-part="cover" className={cn("top-6.5 h-2.5", LOOK.cover)} style={period(each)}>
              {wall(each.from) >= start && (
                <SprayMark timeline={timeline} className="absolute top-1/2 left-0 z-10 -translate-1/2" />
              )}
            </div>
          ))}
        </Lane>
      ))}

      <div className="relative h-5 text-xs whitespace-nowrap text-muted">
        {/* A label at the very edge would leave the card, and moved inwards it would run into its neighbour. */}
        {axis.ticks
          .filter((tick) => at(tick) > 2 && at(tick) < 98)
          .map((tick) => (
            <span key={tick} className="absolute top-1 -translate-x-1/2" style={{ left: `${at(tick)}%` }}>
              {axis.label(tick)}
            </span>
          ))}
      </div>
    </div>
  );
}

function SprayMark({ timeline: { first, last }, className }: { timeline: Timeline; className: string }) {
  if (Date.parse(last) - Date.parse(first) > LONGEST_WITH_ICONS) {
    return <span className={cn("h-4 w-0.5 bg-ink", className)} />;
  }
  return <SprayCan className={cn("size-4.5 rounded-full bg-ink p-0.75 text-page", className)} />;
}

type LaneProps = { name: string; note?: string; className: string; children: ReactNode };

function Lane({ name, note, className, children }: LaneProps) {
  return (
    <div className="border-b border-edge/60 pt-1.5">
      <p className="pb-1 text-sm font-semibold">
        {name} {note && <span className="font-normal text-muted">· {note}</span>}
      </p>
      <div className={cn("relative *:absolute", className)}>{children}</div>
    </div>
  );
}

export function TimelineLegend({ timeline }: { timeline: Timeline }) {
  const { messages } = useLocale();
  const t = messages.timeline;
  const sample = (...look: string[]) => <span className={cn("h-3.5 w-4 shrink-0", look)} />;
  return (
    <Legend>
      <LegendItem mark={sample(LOOK.uncovered, "w-2")}>{t.uncovered}</LegendItem>
      <LegendItem mark={sample(LOOK.covered, "w-2")}>{t.covered}</LegendItem>
      <LegendItem mark={<SprayMark timeline={timeline} className="shrink-0" />}>
        {messages.records.kinds.spray}
      </LegendItem>
      <LegendItem mark={sample(LOOK.cover, "h-2.5 w-6")}>{t.cover}</LegendItem>
      {(["high", "moderate", "low"] as const).map((level) => (
        <LegendItem key={level} mark={sample(LEVEL_FILL[level], LEVEL_HEIGHT[level])}>
          {messages.levels.name[level]}
        </LegendItem>
      ))}
      <LegendItem mark={sample(LOOK.unknown, "border")}>{messages.levels.name.unknown}</LegendItem>
      {timeline.forecast && <LegendItem mark={sample(LOOK.forecast)}>{messages.ahead.forecast}</LegendItem>}
    </Legend>
  );
}
