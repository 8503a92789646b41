import type { Channel } from "@/api/channels";
import { DAY, HOUR, MINUTE, toWall } from "@/lib/time";

export type Units = "c" | "f";

export const MISSING = "–";

type Quantity = Pick<Channel, "unit" | "decimals">;
type Conversion = Quantity & { scale: number; zero: number };

/** Rain, irrigation and the soil's water. */
export const DEPTH: Quantity = { unit: "mm", decimals: 1 };
export const HEIGHT: Quantity = { unit: "m", decimals: 0 };

/** What those who chose °F see in place of each of the hub's units. */
const US_UNITS: Record<string, Conversion> = {
  "°C": { unit: "°F", decimals: 1, scale: 1.8, zero: 32 },
  mm: { unit: "in", decimals: 2, scale: 1 / 25.4, zero: 0 },
  m: { unit: "ft", decimals: 0, scale: 1 / 0.3048, zero: 0 },
  "m/s": { unit: "mph", decimals: 0, scale: 3600 / 1609.344, zero: 0 },
};

type Time = number | string;
const millis = (time: Time) => (typeof time === "string" ? Date.parse(time) : time);

const SPANS = [
  ["year", 365 * DAY, 2],
  ["month", 30 * DAY, 3],
  ["day", DAY, 2],
  ["hour", HOUR, 1],
  ["minute", MINUTE, 1],
] as const;

function largestUnit(span: number) {
  const [unit, size] = SPANS.find(([, size, least]) => span >= size * least) ?? (["second", 1000] as const);
  return { unit, count: Math.floor(span / size) };
}

/** Drops linking words and the dots of abbreviations: "3 de out. de 2025" is too long for an axis or a phone. */
const shorten = ({ type, value }: Intl.DateTimeFormatPart) =>
  type === "literal" ? value.replace(/^\.? \p{L}+ $/u, " ") : value.replace(/\.$/, "");

/** How numbers, measurements and times are written in a locale. */
export function createFormat(locale: string, units: Units) {
  const numbers = [0, 1, 2, 3, 4].map((digits) => new Intl.NumberFormat(locale, { maximumFractionDigits: digits }));
  const relative = new Intl.RelativeTimeFormat(locale, { style: "short" });
  const dates = (options: Intl.DateTimeFormatOptions) => {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
    return (time: Time, zone?: string) => {
      const parts = format.formatToParts(zone ? toWall(millis(time), zone) : millis(time));
      return parts.map((part) => (options.month === "long" ? part.value : shorten(part))).join("");
    };
  };
  const day = { day: "numeric", month: "short" } as const;
  const clock = { hour: "2-digit", minute: "2-digit" } as const;

  const number = (value: number | null | undefined, digits = 1) =>
    value == null ? MISSING : numbers[Math.min(digits, 4)]!.format(value).replace(/^-0$/, "0");
  const shownIn = (quantity: Quantity): Conversion =>
    (units === "f" && US_UNITS[quantity.unit]) || { ...quantity, scale: 1, zero: 0 };
  const unit = (quantity: Quantity) => shownIn(quantity).unit;
  const decimals = (quantity: Quantity) => shownIn(quantity).decimals;
  /** What a difference between two measurements is multiplied by. */
  const scale = (quantity: Quantity) => shownIn(quantity).scale;
  const convert = (quantity: Quantity, value: number | null | undefined) =>
    value == null ? null : value * scale(quantity) + shownIn(quantity).zero;
  const amount = (quantity: Quantity, value: number | null | undefined) =>
    number(convert(quantity, value), decimals(quantity));

  return {
    number,
    unit,
    decimals,
    scale,
    convert,
    amount,
    title: (channel: Channel) => `${channel.name} (${unit(channel)})`,
    measure: (quantity: Quantity, value: number | null | undefined) =>
      value == null ? MISSING : `${amount(quantity, value)}\u00a0${unit(quantity)}`,
    /** A small difference in full, such as an offset or a gauge's tip. */
    precise: (quantity: Quantity, value: number) => `${number(value * scale(quantity), 4)} ${unit(quantity)}`,
    percent: (share: number) => `${number(share * 100, 0)}\u00a0%`,
    // These take an ISO date alone, or a time and its zone.
    day: dates(day),
    date: dates({ ...day, year: "numeric" }),
    weekday: dates({ weekday: "short" }),
    weekdayLetter: dates({ weekday: "narrow" }),
    month: dates({ month: "long", year: "numeric" }),
    shortMonth: dates({ month: "short" }),
    year: dates({ year: "numeric" }),
    clock: dates(clock),
    seconds: dates({ ...clock, second: "2-digit" }),
    dayAndClock: dates({ ...day, ...clock }),
    dateAndClock: dates({ ...day, year: "numeric", ...clock }),
    age(time: Time, now: number) {
      const { unit, count } = largestUnit(Math.max(now - millis(time), 0));
      return relative.format(-count, unit);
    },
    span(length: number) {
      const { unit, count } = length < 1000 ? { unit: "millisecond", count: length } : largestUnit(length);
      return new Intl.NumberFormat(locale, { style: "unit", unit, maximumFractionDigits: 0 }).format(count);
    },
  };
}

export type Format = ReturnType<typeof createFormat>;
