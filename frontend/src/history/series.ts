/** The time range of a chart, and a channel's values over it. */

import type { Channel, ChannelId } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import type { Point, Trace } from "@/charts/time-chart";
import { DAY, fromWall, HOUR, iso, MINUTE, toWall } from "@/lib/time";
import { oneOf } from "@/lib/url";

const SPANS = { hour: HOUR, day: DAY, week: 7 * DAY, month: 30 * DAY, year: 365 * DAY, all: 20 * 365 * DAY };

export type Preset = keyof typeof SPANS;
export type Range = { from: number; to: number };

export const PRESETS = Object.keys(SPANS) as Preset[];

/** As in the URL and in a date-and-time input: the station's wall clock. */
export const formatWallTime = (time: number, zone: string) => iso(toWall(time, zone)).slice(0, 16);

function parseWallTime(text: string | null, zone: string) {
  const wall = /^(19|2\d)\d\d-\d\d-\d\d(T\d\d:\d\d)?$/.test(text ?? "")
    ? Date.parse(`${text}${text?.includes("T") ? "Z" : ""}`)
    : NaN;
  return Number.isNaN(wall) ? undefined : fromWall(wall, zone);
}

/** A preset runs up to now, so that silence shows as a gap. For an import it runs up to the file's end. */
export function presetRange(
  preset: Preset,
  station: Pick<Schemas["Station"], "state" | "last_reading"> & { first_reading?: string | null },
  now: number,
): Range {
  const last = station.last_reading ? Date.parse(station.last_reading) : now;
  const grain = SPANS[preset] <= DAY ? MINUTE : 15 * MINUTE;
  const to = (Math.floor((station.state === "imported" ? last : Math.max(now, last)) / grain) + 1) * grain;
  const first = preset === "all" ? Math.min(Date.parse(station.first_reading ?? iso(to)), to - HOUR) : 0;
  return { from: Math.max(to - SPANS[preset], first), to };
}

/** The range that the URL names, in the first station's zone. "All" spans every station. */
export function chosenRange(
  url: URLSearchParams,
  [station, ...others]: [Schemas["Station"], ...Schemas["Station"][]],
  now: number,
): Range & { preset?: Preset } {
  const [from, to] = [parseWallTime(url.get("from"), station.zone), parseWallTime(url.get("to"), station.zone)];
  if (from !== undefined && to !== undefined) return { from, to };
  const preset = oneOf(PRESETS, url.get("range")) ?? "week";
  const spanned = [station, ...others.filter(({ first_reading }) => preset === "all" && first_reading)];
  const ranges = spanned.map((each) => presetRange(preset, each, now));
  const end = Math.max(...ranges.map(({ to }) => to));
  return { from: Math.max(Math.min(...ranges.map(({ from }) => from)), end - SPANS.all), to: end, preset };
}

export function useSeries(id: string | undefined, channel: Channel, { from, to }: Range) {
  const query = { channel: channel.id as ChannelId, from: iso(from), to: iso(to) };
  return useApi("/api/v1/stations/{id}/series", id ? { path: { id }, query } : null, {
    every: POLL.seldom,
    keep: !!id,
  });
}

type Steps = Pick<Trace, "step" | "points">;

export function stepsOf(series: Schemas["Series"], channel: Channel, zone: string): Steps {
  const points = series.points.map((point) => ({ ...point, time: Date.parse(point.time) }));
  const steps = { step: series.step * 1000, points };
  return channel.summary === "sum" ? asBars(steps, Date.parse(series.from), Date.parse(series.to), zone) : steps;
}

const BAR_STEPS = [5 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY];
const MAX_BARS = 62;

/** Adds a series' steps up into bars that are wide enough to see, such as a day's hours or a month's days. */
function asBars({ step, points }: Steps, from: number, to: number, zone: string): Steps {
  const shortest = (to - from) / MAX_BARS;
  const length = BAR_STEPS.find((each) => each >= shortest && each % step === 0) ?? Math.ceil(shortest / step) * step;
  // The hub lines its steps up with the local clock at the start of the range.
  const offset = toWall(from, zone) - from;
  const bars = new Map<number, Point>();
  for (const point of points) {
    const time = point.time - ((point.time + offset) % length);
    const bar = bars.get(time) ?? { time, mean: null };
    if (point.mean !== null) bar.mean = (bar.mean ?? 0) + point.mean;
    bar.flagged ||= point.flagged;
    bars.set(time, bar);
  }
  return { step: length, points: [...bars.values()] };
}

export const hasValues = (series: Schemas["Series"]) =>
  series.points.some((point) => point.mean !== null || point.flagged);
