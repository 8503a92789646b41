import type { Format } from "@/i18n/format";
import { addMonths, DAY, fromWall, HOUR, MINUTE, monthsBetween, toWall } from "@/lib/time";

const STEPS = [
  ...[1, 5, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14].map((count) => count * DAY),
];
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120];

/** Ticks at round local times, and how to write them. */
export function timeTicks(from: number, to: number, zone: string, format: Format, most = 6) {
  const [first, last] = [toWall(from, zone), toWall(to, zone)];
  const step = STEPS.find((each) => (last - first) / each <= most);
  const walls = step ? multiples(first, last, step) : monthStarts(first, last, most);
  const label = (time: number) => {
    const wall = toWall(time, zone);
    if (step) return wall % DAY ? format.clock(wall) : format.day(wall);
    return new Date(wall).getUTCMonth() ? format.shortMonth(wall) : format.year(wall);
  };
  const ticks = new Set(walls.map((wall) => fromWall(wall, zone)));
  return { ticks: [...ticks].filter((time) => from <= time && time <= to), label };
}

/** A round axis that holds these values. Percentages stay within 0 to 100 unless a value does not. */
export function valueTicks(values: number[], leastSpan: number, ceiling = Infinity) {
  let [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const lack = Math.max(leastSpan - (high - low), 0);
  const top = Math.max(ceiling, high);
  low = Math.max(Math.min(low - lack / 2, top - leastSpan), low < 0 ? -Infinity : 0);
  high = Math.max(high, low + leastSpan);
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = power * ([1, 2, 5].find((each) => (high - low) / (each * power) <= 5) ?? 10);
  return multiples(Math.floor(low / step) * step, Math.ceil(high / step) * step, step);
}

function multiples(from: number, to: number, step: number) {
  const [first, last] = [Math.ceil(from / step - 1e-9), Math.floor(to / step + 1e-9)];
  return Array.from({ length: Math.max(last - first + 1, 0) }, (_, index) => (first + index) * step);
}

function monthStarts(first: number, last: number, most: number) {
  const month = (wall: number) => new Date(wall).toISOString().slice(0, 7);
  const all = monthsBetween(addMonths(month(first), first === Date.parse(month(first)) ? 0 : 1), month(last));
  const step = MONTH_STEPS.find((each) => all.length / each <= most) ?? 600;
  return all
    .map((each) => new Date(each))
    .filter((date) => (date.getUTCFullYear() * 12 + date.getUTCMonth()) % step === 0)
    .map(Number);
}
