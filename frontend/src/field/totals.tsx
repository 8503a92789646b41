import type { Schemas } from "@/api/client";
import { TotalChart } from "@/charts";
import { Legend, LegendItem, LineSample } from "@/charts/parts";
import type { TotalDay } from "@/charts/total-chart";
import { useLocale } from "@/i18n/locale";
import { type Mark, RECORD_ICONS } from "./marks";
import { useModelScale } from "./model-scale";

type Props = { model: Schemas["ModelSeason"]; days: TotalDay[]; marks: Mark[]; height?: string };

// A season of degree-days has a threshold for each generation, too many to name.
const MAX_LISTED_THRESHOLDS = 3;

export function Totals({ model, days, marks, height = "h-56" }: Props) {
  const { messages, format } = useLocale();
  const { unit, convert } = useModelScale(model);
  const thresholds = model.thresholds.map((each) => ({ ...each, total: convert(each.total) }));
  const title = `${model.kind === "scouting" ? messages.records.kinds.count : messages.field.runningTotal}: ${unit}`;
  const named = [...new Set(thresholds.map(({ level }) => level))].map((level) => {
    const totals = thresholds.filter((each) => each.level === level).map(({ total }) => format.number(total, 2));
    const listed = [
      ...totals.slice(0, MAX_LISTED_THRESHOLDS),
      ...(totals.length > MAX_LISTED_THRESHOLDS ? ["…"] : []),
    ].join("; ");
    // "High from 6" is untrue for an insect, whose level rises near each threshold and falls again past it.
    const isBand = model.kind === "disease" && totals.length === 1;
    return {
      level,
      text: isBand
        ? messages.field.from({ level: messages.levels.name[level], total: listed })
        : messages.field.thresholds({ totals: listed }),
    };
  });
  const kinds = [...new Set(marks.map(({ kind }) => kind))];
  return (
    <div className="break-inside-avoid space-y-2">
      <h3 className="font-semibold">{title}</h3>
      <div className={height}>
        <TotalChart
          label={title}
          days={days.map((day) => ({ ...day, total: convert(day.total) }))}
          thresholds={thresholds}
          marks={marks}
        />
      </div>
      <Legend>
        {named.map(({ level, text }) => (
          <LegendItem
            key={level}
            mark={<LineSample tone={`${level}-solid`} dash={level === "high" ? undefined : "6 4"} />}
          >
            {text}
          </LegendItem>
        ))}
        {days.some(({ level }) => level === "unknown") && (
          <LegendItem mark={<span className="h-3.5 w-5 rounded-sm border hatched" />}>
            {messages.levels.name.unknown}
          </LegendItem>
        )}
        {days.some(({ forecast }) => forecast) && (
          <LegendItem mark={<LineSample tone="forecast" dash="2 3" />}>{messages.ahead.forecast}</LegendItem>
        )}
        {kinds.map((kind) => {
          const Icon = RECORD_ICONS[kind];
          return (
            <LegendItem key={kind} mark={<Icon className="size-4.5 rounded-full bg-ink p-0.75 text-page" />}>
              {messages.records.kinds[kind]}
            </LegendItem>
          );
        })}
      </Legend>
    </div>
  );
}

export function ModelSource({ model }: { model: Schemas["ModelSeason"] }) {
  const { messages } = useLocale();
  const facts = { source: model.source, region: model.region, limits: model.limits };
  return (
    <dl className="grid break-inside-avoid gap-x-4 rounded-xl bg-well p-3 text-sm sm:grid-cols-[auto_1fr] sm:gap-y-1.5">
      {(["source", "region", "limits"] as const).map(
        (name) =>
          facts[name] && (
            <div key={name} className="not-first:max-sm:mt-2 sm:col-span-2 sm:grid sm:grid-cols-subgrid">
              <dt className="font-semibold">{messages.field[name]}</dt>
              <dd className="min-w-0 text-muted">{facts[name]}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
