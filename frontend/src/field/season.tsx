import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Credit, useAhead } from "@/ahead/cards";
import type { Schemas } from "@/api/client";
import { Legend, LegendItem } from "@/charts/parts";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { isDay, monthsBetween } from "@/lib/time";
import { useUrlState } from "@/lib/url";
import { Button } from "@/ui/button";
import { Card } from "@/ui/content";
import { withCommands } from "@/ui/feedback";
import { Choice } from "@/ui/form";
import { LEVEL_FILL, LEVEL_TEXT, LevelBadge, LEVELS, LevelShape } from "@/ui/level";
import { type CalendarDay, Month } from "./calendar";
import { DayDialog } from "./day-dialog";
import { FieldDoubts } from "./level-banner";
import { type Mark, marksOf } from "./marks";
import { ModelSource, Totals } from "./totals";

type Props = { field: Schemas["Field"]; models: Schemas["ModelSeason"][]; records: Schemas["Record"][] };

/** Shows one model at a time, by default the one that leads the worst target. */
export function Season({ field, models, records }: Props) {
  const { messages } = useLocale();
  const [url, setUrl] = useUrlState();
  const forecast = useAhead(field).data?.forecast;
  const find = (id?: string | null) => models.find((model) => model.id === id);
  const model = find(url.get("model")) ?? find(field.targets[0]?.model) ?? find(field.models[0]?.id) ?? models[0];
  if (!model) return null;
  const riskOf = (id: string) => field.models.find((each) => each.id === id);
  const risk = riskOf(model.id);
  const marks = marksOf(model, records);
  const day = url.get("day");
  const coming = (forecast?.days ?? [])
    .filter(({ date }) => date > (model.days.at(-1)?.date ?? ""))
    .flatMap(({ date, models }) =>
      models.filter(({ id }) => id === model.id).map((each) => ({ ...each, date, forecast: true })),
    );

  function name(id: string) {
    const level = riskOf(id)?.level;
    return (
      <>
        {level && <LevelShape level={level} className={LEVEL_TEXT[level]} />}
        {find(id)?.title}
      </>
    );
  }

  return (
    <div id="season" className="min-w-0 space-y-3">
      <Choice
        label={messages.targets.eachModel}
        options={models.map(({ id }) => id)}
        name={name}
        value={model.id}
        onChange={(model) => setUrl({ model })}
      />
      <Card title={model.title} action={risk && <LevelBadge level={risk.level} />} className="space-y-5">
        {risk && (
          <div className="-mt-3 space-y-1">
            <FieldDoubts field={field} />
            <p>{withCommands(risk.reason)}</p>
            <p className="caption">{risk.notes.join(" ")}</p>
          </div>
        )}
        {model.days.length ? (
          <>
            <Calendar days={model.days} marks={marks} onPick={(day) => setUrl({ model: model.id, day })} />
            <Totals model={model} days={[...model.days, ...coming]} marks={marks} />
            {forecast && coming.length > 0 && <Credit credit={forecast.credit} />}
          </>
        ) : (
          <p className="text-muted">{messages.field.noDays}</p>
        )}
        <ModelSource model={model} />
      </Card>
      {day && isDay(day) && (
        <DayDialog
          field={field}
          model={model}
          date={day}
          onMove={(day) => setUrl({ day })}
          onClose={() => setUrl({ day: null })}
        />
      )}
    </div>
  );
}

/** One month, by default the newest, and on a wide screen the month before it too. */
function Calendar({ days, marks, onPick }: { days: CalendarDay[]; marks: Mark[]; onPick: (date: string) => void }) {
  const { messages } = useLocale();
  const [chosen, setChosen] = useState<string>();
  const months = monthsBetween(days[0]!.date, days.at(-1)!.date);
  // A month that has only a day in progress has nothing to show yet.
  const shown = chosen ?? days.findLast((day) => !day.provisional)?.date.slice(0, 7);
  const newest = shown && months.includes(shown) ? months.indexOf(shown) : months.length - 1;
  const turn = (to: number) => setChosen(months[to]);
  return (
    <div className="@container relative space-y-3">
      <div className="pointer-events-none absolute inset-x-0 -top-2.5 flex justify-between *:pointer-events-auto">
        <Button
          variant="ghost"
          size="icon"
          aria-label={messages.field.earlier}
          disabled={newest === 0}
          onClick={() => turn(newest - 1)}
        >
          <ChevronLeft />
        </Button>
        <Button
          variant="ghost"
          size="icon"
          aria-label={messages.field.later}
          disabled={newest === months.length - 1}
          onClick={() => turn(newest + 1)}
        >
          <ChevronRight />
        </Button>
      </div>
      <div className="flex justify-center gap-6 *:max-w-sm *:flex-1 @max-xl:*:not-last:hidden">
        {months.slice(Math.max(newest - 1, 0), newest + 1).map((month) => (
          <Month key={month} {...{ month, days, marks, onPick }} />
        ))}
      </div>
      <LevelLegend>
        <LegendItem mark={<span className="size-3.5 rounded-sm ring-2 ring-ink" />}>
          {messages.field.inProgress}
        </LegendItem>
        <LegendItem mark={null}>{messages.field.tapADay}</LegendItem>
      </LevelLegend>
    </div>
  );
}

export function LevelLegend({ children }: { children?: ReactNode }) {
  const { messages } = useLocale();
  return (
    <Legend>
      {LEVELS.map((level) => (
        <LegendItem
          key={level}
          mark={<LevelShape level={level} className={cn("size-5 rounded-sm border p-0.5", LEVEL_FILL[level])} />}
        >
          {messages.levels.name[level]}
        </LegendItem>
      ))}
      {children}
    </Legend>
  );
}
