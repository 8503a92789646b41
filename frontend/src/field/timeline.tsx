import { ChevronLeft, ChevronRight } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useState } from "react";
import { Credit, useAhead } from "@/ahead/cards";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { drawnTargets, TimelineLegend, TimelinePlot } from "@/charts/timeline";
import { DEPTH } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { addDays, DAY, dayOf } from "@/lib/time";
import { Button } from "@/ui/button";
import { Card } from "@/ui/content";
import { Loaded } from "@/ui/feedback";
import { AddRecord } from "./record-dialog";

type Props = { field: Schemas["Field"] };

const PAGE_DAYS = 28;
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The last four weeks and the forecast, with a way back through the season. */
export function TimelineCard({ field }: Props) {
  const { messages, format } = useLocale();
  const t = messages.timeline;
  // The last day of each earlier page that has been turned to.
  const [ends, setEnds] = useState<string[]>([]);
  const to = ends.at(-1);
  const from = to && [addDays(to, 1 - PAGE_DAYS), field.planted ?? ""].sort().at(-1);
  const query = useApi(
    "/api/v1/fields/{id}/timeline",
    { path: { id: field.id }, query: { from, to } },
    { every: POLL.often, keep: true },
  );
  const credit = useAhead(field).data?.forecast.credit;
  const shown = query.data;
  if (field.status === "not_planted") return null;

  const pager = shown && (
    <div className="-my-1 -mr-2 flex">
      <Button
        variant="ghost"
        size="icon"
        aria-label={t.earlier}
        disabled={query.isLoading || !field.planted || shown.first <= field.planted}
        onClick={() => setEnds([...ends, addDays(shown.first, -1)])}
      >
        <ChevronLeft />
      </Button>
      <Button
        variant="ghost"
        size="icon"
        aria-label={t.later}
        disabled={!to}
        onClick={() => setEnds(ends.slice(0, -1))}
      >
        <ChevronRight />
      </Button>
    </div>
  );
  return (
    <Card
      title={t.title}
      note={shown && `${format.day(shown.first)} – ${format.date(shown.last)}`}
      action={pager}
      className="space-y-3"
    >
      <Loaded query={query} skeleton="h-64">
        {(timeline) => (
          <>
            <DayPicker key={timeline.first} timeline={timeline} zone={field.zone} />
            <TimelineLegend timeline={timeline} />
            {timeline.forecast && credit && <Credit credit={credit} />}
          </>
        )}
      </Loaded>
      <AddRecord field={field} kind="rain" />
    </Card>
  );
}

/** The plot, on which a tap or an arrow key picks a day to have it in words. */
function DayPicker({ timeline, zone }: { timeline: Schemas["Timeline"]; zone: string }) {
  const { messages, format } = useLocale();
  const [index, setIndex] = useState<number>();
  const last = (Date.parse(timeline.last) - Date.parse(timeline.first)) / DAY;
  const date = addDays(timeline.first, index ?? last);
  const title = `${format.weekday(date)} ${format.date(date)}`;
  const lines = useDayInWords(timeline, zone, date);
  const pick = (to: number) => setIndex(Math.min(Math.max(to, 0), last));

  function onClick({ clientX, currentTarget }: MouseEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    pick(Math.floor(((clientX - left) / width) * (last + 1)));
  }
  function onKeyDown({ key }: KeyboardEvent) {
    if (ARROWS[key]) pick((index ?? last) + ARROWS[key]);
  }

  return (
    <>
      <div
        role="slider"
        tabIndex={0}
        aria-label={messages.timeline.day}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={index ?? last}
        aria-valuetext={[title, ...lines.flat()].join(". ")}
        className="cursor-pointer"
        {...{ onClick, onKeyDown }}
      >
        <TimelinePlot timeline={timeline} zone={zone} selected={index === undefined ? undefined : date} />
      </div>
      {index === undefined ? (
        <p className="caption">{messages.timeline.tapADay}</p>
      ) : (
        <div className="space-y-1 rounded-xl bg-well p-3 text-sm">
          <p className="font-semibold">{title}</p>
          {lines.map(([name, text]) => (
            <p key={name}>
              <b className="font-semibold">{name}:</b> {text}
            </p>
          ))}
        </div>
      )}
    </>
  );
}

/** A name and its sentences for each lane. */
function useDayInWords(timeline: Schemas["Timeline"], zone: string, date: string): [string, string][] {
  const { messages, format } = useLocale();
  const t = messages.timeline;
  const touches = ({ from, to }: { from: string; to: string }) =>
    dayOf(Date.parse(from), zone) <= date && date <= dayOf(Date.parse(to) - 1, zone);
  const marked = (text: string, forecast: boolean) => (forecast ? t.asForecast({ text }) : text);

  const rain = timeline.rain
    .filter((each) => each.date === date)
    .map(({ depth, source, at_least }) => {
      const total = format.measure(DEPTH, depth);
      return marked(at_least ? messages.field.atLeast({ total }) : total, source === "forecast");
    });
  const targets = drawnTargets(timeline).map(({ name, days, infections, covers }): [string, string] => {
    const day = days.find((each) => each.date === date);
    const sentences = [
      `${marked(messages.levels.name[day?.level ?? "unknown"], !!day?.forecast)}.`,
      ...infections.filter(touches).map(({ from, to, covered }) => {
        const times = { from: format.dayAndClock(from, zone), to: format.dayAndClock(to, zone) };
        return covered ? t.wasCovered(times) : t.wasUncovered(times);
      }),
      ...covers.filter(touches).map(({ product, summary }) => (product ? `${product}: ${summary}` : summary)),
    ];
    return [name, sentences.join(" ")];
  });
  return [[messages.records.kinds.rain, rain.join(" + ") || t.noRainData], ...targets];
}
