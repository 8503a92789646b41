import type { KeyboardEvent } from "react";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { addDays, daysIn } from "@/lib/time";
import { type Level, LEVEL_FILL, LevelShape } from "@/ui/level";
import { type Mark, RECORD_ICONS } from "./marks";

export type CalendarDay = { date: string; level: Level; provisional?: boolean; in_progress?: boolean };

type Props = { month: string; days: CalendarDay[]; marks: Mark[]; onPick?: (date: string) => void };

const A_SUNDAY = "2023-01-01";
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

/** One month of a model's levels. Without `onPick` it is drawn small, for printing. */
export function Month({ month, days, marks, onPick }: Props) {
  const { messages, format, language } = useLocale();
  const weekStart = language.firstWeekday;
  const blanks = (new Date(month).getUTCDay() - weekStart + 7) % 7;
  const byDate = new Map(days.map((day) => [day.date, day]));
  const tabStop = days.findLast((day) => day.date.startsWith(month))?.date;
  const cell = cn(
    "relative flex flex-col items-center justify-center text-xs",
    onPick ? "h-11 rounded-lg" : "h-8 rounded",
  );

  function move(event: KeyboardEvent<HTMLElement>, date: string) {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    event.currentTarget
      .closest("section")
      ?.querySelector<HTMLElement>(`[data-date="${addDays(date, step)}"]`)
      ?.focus();
  }

  function draw(date: string) {
    const day = byDate.get(date);
    const kinds = [...new Set(marks.filter((mark) => mark.date === date).map((mark) => mark.kind))];
    const MarkIcon = kinds[0] && RECORD_ICONS[kinds.includes("spray") ? "spray" : kinds[0]];
    const content = (
      <>
        <span className="leading-tight font-semibold tabular-nums">{Number(date.slice(8))}</span>
        {day && <LevelShape level={day.level} className={onPick ? "size-4" : "size-3"} />}
        {MarkIcon && (
          <MarkIcon className="absolute -top-1 -right-1 z-10 size-4.5 rounded-full bg-ink p-0.75 text-page" />
        )}
      </>
    );
    if (!day)
      return (
        <div key={date} className={cn(cell, "text-muted")}>
          {content}
        </div>
      );

    const label = [
      `${format.date(date)}: ${messages.levels.name[day.level]}`,
      day.in_progress && messages.field.inProgress,
      ...kinds.map((kind) => messages.records.kinds[kind]),
    ];
    const shared = {
      "aria-label": label.filter(Boolean).join(", "),
      className: cn(cell, "border", LEVEL_FILL[day.level], day.in_progress && "ring-2 ring-ink"),
    };
    if (!onPick)
      return (
        <div key={date} role="img" {...shared}>
          {content}
        </div>
      );
    return (
      <button
        key={date}
        type="button"
        data-date={date}
        tabIndex={date === tabStop ? 0 : -1}
        onClick={() => onPick(date)}
        onKeyDown={(event) => move(event, date)}
        {...shared}
      >
        {content}
      </button>
    );
  }

  return (
    <div role="group" aria-label={format.month(month)} className="break-inside-avoid">
      <p className="mb-1 text-center font-semibold first-letter:uppercase">{format.month(month)}</p>
      <div className={cn("grid grid-cols-7", onPick ? "gap-1" : "gap-0.5")}>
        {Array.from({ length: 7 }, (_, index) => (
          <span key={index} aria-hidden className="pb-0.5 text-center text-xs text-muted">
            {format.weekdayLetter(addDays(A_SUNDAY, weekStart + index))}
          </span>
        ))}
        {blanks > 0 && <span style={{ gridColumn: `span ${blanks}` }} />}
        {daysIn(month).map(draw)}
      </div>
    </div>
  );
}
