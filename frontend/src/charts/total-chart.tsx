import { useId } from "react";
import {
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceDot,
  ReferenceLine,
  Tooltip,
  useActiveTooltipLabel,
  XAxis,
  YAxis,
} from "recharts";
import { type Mark, RECORD_ICONS } from "@/field/marks";
import { useLocale } from "@/i18n/locale";
import { DAY } from "@/lib/time";
import { type Level, LevelBadge } from "@/ui/level";
import { color, GRID, timeAxis, TOOLTIP, TooltipBox, valueAxis } from "./parts";
import { timeTicks, valueTicks } from "./ticks";

export type TotalDay = { date: string; total: number | null; level: Level; at_least?: boolean; forecast?: boolean };

type Props = { label: string; days: TotalDay[]; thresholds: { level: Level; total: number }[]; marks: Mark[] };

export function TotalChart({ label, days, thresholds, marks }: Props) {
  const { format } = useLocale();
  const hatch = useId();
  const rows = days.map((day) => ({
    time: Date.parse(day.date),
    // An unknown day's total covers only the measured hours. Drawn as a line, it would look like a fall in risk.
    observed: day.forecast || day.level === "unknown" ? null : day.total,
    forecast: day.forecast && day.level !== "unknown" ? day.total : null,
  }));
  const first = (rows[0]?.time ?? 0) - DAY / 2;
  const last = Math.max((rows.at(-1)?.time ?? 0) + DAY / 2, first + 7 * DAY);
  const values = [0, ...days.map((day) => day.total ?? 0), ...thresholds.map(({ total }) => total)];
  const y = valueTicks([...values, Math.max(...values) * 1.05], 0.5);
  const top = y.at(-1) ?? 1;
  const x = timeTicks(first, last, "UTC", format, 7);

  return (
    <ComposedChart
      responsive
      data={rows}
      className="size-full"
      aria-label={label}
      margin={{ top: 14, right: 14, bottom: 0, left: 0 }}
    >
      <defs>
        <pattern id={hatch} width={6} height={6} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <rect width={2} height={6} fill={color("line")} />
        </pattern>
      </defs>
      <CartesianGrid {...GRID} />
      <XAxis {...timeAxis(x)} domain={[first, last]} />
      <YAxis {...valueAxis(y)} width={top < 1000 ? 34 : 48} tickFormatter={(value) => format.number(value, 2)} />
      {spans(days, (day) => day.level === "unknown").map((span) => (
        <ReferenceArea key={span.x1} {...span} fill={`url(#${hatch})`} fillOpacity={1} />
      ))}
      {spans(days, (day) => !!day.forecast).map((span) => (
        <ReferenceArea key={span.x1} {...span} fill={color("forecast")} fillOpacity={0.1} />
      ))}
      {thresholds.map(({ level, total }) => (
        <ReferenceLine
          key={`${level}${total}`}
          y={total}
          stroke={color(`${level}-solid`)}
          strokeWidth={2}
          strokeDasharray={level === "high" ? undefined : "6 4"}
        />
      ))}
      <Line
        dataKey="observed"
        stroke={color("ink")}
        strokeWidth={2}
        dot={rows.length < 32 && { r: 2, fill: color("ink") }}
        isAnimationActive={false}
      />
      <Line
        dataKey="forecast"
        stroke={color("forecast")}
        strokeWidth={2}
        strokeDasharray="2 3"
        dot={{ r: 2, strokeDasharray: "none" }}
        isAnimationActive={false}
      />
      {marks.map(({ date }, index) => (
        <ReferenceLine key={index} x={Date.parse(date)} stroke={color("edge")} />
      ))}
      {marks.map(({ date, kind }, index) => (
        <ReferenceDot
          key={index}
          x={Date.parse(date)}
          y={top}
          shape={({ cx = 0, cy = 0 }) => <Pin x={cx} y={cy} kind={kind} />}
        />
      ))}
      <Tooltip {...TOOLTIP} content={<Values days={days} />} />
    </ComposedChart>
  );
}

function Pin({ x, y, kind }: { x: number; y: number; kind: Mark["kind"] }) {
  const Icon = RECORD_ICONS[kind];
  return (
    <g data-mark={kind}>
      <circle cx={x} cy={y} r={10} fill={color("ink")} />
      <Icon x={x - 6} y={y - 6} size={12} color={color("page")} />
    </g>
  );
}

function spans(days: TotalDay[], holds: (day: TotalDay) => boolean) {
  const found: { x1: number; x2: number }[] = [];
  for (const day of days.filter(holds)) {
    const start = Date.parse(day.date) - DAY / 2;
    const before = found.at(-1);
    if (before?.x2 === start) before.x2 += DAY;
    else found.push({ x1: start, x2: start + DAY });
  }
  return found;
}

function Values({ days }: { days: TotalDay[] }) {
  const { messages, format } = useLocale();
  const time = Number(useActiveTooltipLabel());
  const day = days.find(({ date }) => Date.parse(date) === time);
  if (!day) return null;
  const total = format.number(day.total, 2);
  return (
    <TooltipBox title={day.forecast ? `${format.date(day.date)} · ${messages.ahead.forecast}` : format.date(day.date)}>
      <p className="flex items-center gap-2">
        <b>{day.at_least ? messages.field.atLeast({ total }) : total}</b>
        <LevelBadge level={day.level} />
      </p>
    </TooltipBox>
  );
}
