/** A level is always a word, a shape and a colour, so that any one of the three is enough. */

import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";

export const LEVELS = ["high", "moderate", "unknown", "low"] as const;
export type Level = (typeof LEVELS)[number];

export const LEVEL_FILL: Record<Level, string> = {
  high: "border-high-solid bg-high-solid text-on-high",
  moderate: "border-moderate-solid bg-moderate-solid text-on-moderate",
  unknown: "hatched border-dashed border-edge bg-card text-ink",
  low: "border-low-soft bg-low-soft text-low",
};

export const LEVEL_TEXT: Record<Level, string> = {
  high: "text-high",
  moderate: "text-moderate",
  unknown: "text-muted",
  low: "text-low",
};

const SHAPES: Record<Level, string> = {
  high: "M8.2 2.5h7.6l5.7 5.7v7.6l-5.7 5.7H8.2l-5.7-5.7V8.2zM9.7 7.5v5.5m4.6-5.5v5.5M9.7 16.5v.01m4.6-.01v.01",
  moderate: "M12 2.5 22.5 21h-21zM12 10v4m0 3.5v.01",
  unknown: "M7 8a5 5 0 1 1 7.5 4.3c-1.6 1-2.5 1.7-2.5 3.7m0 4.5v.01",
  low: "M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19zM7.8 12.3l2.9 2.9 5.5-5.9",
};

export function LevelShape({ level, className }: { level: Level; className?: string }) {
  return (
    <svg viewBox="0 0 24 24" aria-hidden className={cn("size-4.5 shrink-0 fill-none stroke-current", className)}>
      <path d={SHAPES[level]} strokeWidth={2.3} strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  );
}

export function LevelBadge({ level, className }: { level: Level; className?: string }) {
  const { messages } = useLocale();
  return (
    <span
      className={cn(
        "inline-flex shrink-0 items-center gap-1.5 rounded-lg border px-2 py-0.5 text-sm font-bold whitespace-nowrap",
        LEVEL_FILL[level],
        className,
      )}
    >
      <LevelShape level={level} className="size-4" />
      {messages.levels.name[level]}
    </span>
  );
}

/** A model's last days, oldest first. */
export function Week({ days }: { days: Schemas["DayLevel"][] }) {
  const { messages, format } = useLocale();
  if (!days.length) return null;
  const label = days.map(({ date, level }) => `${format.day(date)}: ${messages.levels.name[level]}`).join(", ");
  return (
    <span role="img" aria-label={label} className="flex gap-0.5">
      {days.map(({ date, level }) => (
        <span key={date} className={cn("grid size-4.5 place-items-center rounded-sm border", LEVEL_FILL[level])}>
          <LevelShape level={level} className="size-3" />
        </span>
      ))}
    </span>
  );
}
