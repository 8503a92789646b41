/** The hub's clock, and days and wall-clock times in a station's zone rather than the phone's. A day is an ISO date. */

import { useEffect, useState } from "react";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const clocks = new Map<string, Intl.DateTimeFormat>();

function wallClockFormat(zone: string) {
  let clock = clocks.get(zone);
  if (!clock) {
    const n = "numeric";
    const parts = { year: n, month: n, day: n, hour: n, minute: n, second: n, hourCycle: "h23" } as const;
    try {
      clock = new Intl.DateTimeFormat("en", { ...parts, timeZone: zone });
    } catch {
      // The hub may know a zone that an old browser does not.
      clock = new Intl.DateTimeFormat("en", { ...parts, timeZone: "UTC" });
    }
    clocks.set(zone, clock);
  }
  return clock;
}

/** What the zone's clocks show at this time, as if that were a time in UTC. */
export function toWall(time: number, zone: string): number {
  const parts = wallClockFormat(zone).formatToParts(time);
  const part = (type: string) => Number(parts.find((each) => each.type === type)?.value);
  return Date.UTC(part("year"), part("month") - 1, part("day"), part("hour"), part("minute"), part("second"));
}

/** The time at which the zone's clocks show `wall`, or the first after it when they skip it. */
export function fromWall(wall: number, zone: string): number {
  const guess = wall - (toWall(wall, zone) - wall);
  const better = wall - (toWall(guess, zone) - guess);
  return toWall(better, zone) === wall ? better : Math.max(guess, better);
}

const isoDay = (wall: number) => new Date(wall).toISOString().slice(0, 10);

export const iso = (time: number) => new Date(time).toISOString();
export const dayOf = (time: number, zone: string) => isoDay(toWall(time, zone));
export const addDays = (day: string, count: number) => isoDay(Date.parse(day) + count * DAY);
export const isDay = (text: string) => /^(19|2\d)\d\d-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));

/** A month such as "2024-11", moved by some months. */
export function addMonths(month: string, count: number): string {
  const date = new Date(month);
  date.setUTCMonth(date.getUTCMonth() + count);
  return isoDay(date.getTime()).slice(0, 7);
}

export function monthsBetween(first: string, last: string): string[] {
  const months = [];
  for (let month = first.slice(0, 7); month <= last.slice(0, 7); month = addMonths(month, 1)) months.push(month);
  return months;
}

export function daysIn(month: string): string[] {
  const count = (Date.parse(addMonths(month, 1)) - Date.parse(month)) / DAY;
  return Array.from({ length: count }, (_, index) => addDays(`${month}-01`, index));
}

let skew = 0;

/** The hub's time. Ages are measured against it, since a phone's clock may differ from the one that stamped the data. */
export const now = () => Date.now() + skew;

export function syncClock(dateHeader: string | null) {
  // The header has whole seconds only, so small differences are ignored.
  const difference = Date.parse(dateHeader ?? "") + 500 - Date.now();
  if (Math.abs(difference - skew) > 2000) skew = difference;
}

export function useNow(every = 1000) {
  const [time, setTime] = useState(now);
  useEffect(() => {
    const timer = setInterval(() => setTime(now()), every);
    return () => clearInterval(timer);
  }, [every]);
  return time;
}
