import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  Tooltip,
  useActiveTooltipLabel,
  useXAxisScale,
  useYAxisScale,
  XAxis,
  YAxis,
} from "recharts";
import type { Schemas } from "@/api/client";
import { DEPTH } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { DAY } from "@/lib/time";
import { color, GRID, timeAxis, TOOLTIP, TooltipBox, valueAxis } from "./parts";
import { timeTicks, valueTicks } from "./ticks";

type Props = { label: string; days: Schemas["WaterDay"][]; of: "reserve" | "probe" };

const PLAIN = { dot: false, activeDot: false, isAnimationActive: false };

/** The soil's reserve with the water that came in, or the probe's curve over the same days. */
export function WaterChart({ label, days, of }: Props) {
  const { format } = useLocale();
  const depth = (mm: number | null) => format.convert(DEPTH, mm) ?? 0;
  const rows = days.map((day) => ({
    time: Date.parse(day.date),
    full: depth(day.total_available),
    reserve: depth(day.reserve),
    doubt: [depth(day.reserve), depth(day.reserve_at_most)],
    refill: depth(day.refill_line),
    rain: depth(day.rain),
    irrigation: depth(day.irrigation),
    probe: day.probe,
  }));
  const first = (rows[0]?.time ?? 0) - DAY / 2;
  const last = Math.max((rows.at(-1)?.time ?? 0) + DAY / 2, first + 7 * DAY);
  const probed = rows.flatMap(({ probe }) => probe ?? []);
  const depths = rows.flatMap(({ full, rain, irrigation }) => [full, rain + irrigation]);
  const y = of === "probe" ? valueTicks(probed, 20, 100) : valueTicks([0, ...depths], depth(10));

  return (
    <ComposedChart
      responsive
      data={rows}
      className="size-full"
      aria-label={label}
      margin={{ top: 8, right: 18, bottom: 0, left: 0 }}
    >
      <CartesianGrid {...GRID} />
      <XAxis {...timeAxis(timeTicks(first, last, "UTC", format))} domain={[first, last]} />
      <YAxis {...valueAxis(y)} width={36} tickFormatter={(value) => format.number(value, 2)} />
      {of === "probe" ? (
        <Line {...PLAIN} dataKey="probe" stroke={color("channel-soil")} strokeWidth={2} dot={rows.length === 1} />
      ) : (
        <>
          <Area {...PLAIN} dataKey="full" stroke="none" fill={color("well")} fillOpacity={1} zIndex={-150} />
          <Area {...PLAIN} dataKey="doubt" stroke="none" fill={color("edge")} fillOpacity={0.4} zIndex={-50} />
          <Bars rows={rows} />
          <Line {...PLAIN} dataKey="refill" stroke={color("high")} strokeWidth={1.5} strokeDasharray="6 4" />
          <Line {...PLAIN} dataKey="reserve" stroke={color("ink")} strokeWidth={2} dot={rows.length === 1} />
        </>
      )}
      <Tooltip {...TOOLTIP} content={<Values days={days} of={of} />} />
    </ComposedChart>
  );
}

/** Irrigation stands on the day's rain. */
function Bars({ rows }: { rows: { time: number; rain: number; irrigation: number }[] }) {
  const [x, y] = [useXAxisScale(), useYAxisScale()];
  if (!x || !y) return null;
  const bar = (time: number, from: number, to: number) => {
    const [left = 0, right = 0, top = 0, bottom = 0] = [x(time - DAY * 0.35), x(time + DAY * 0.35), y(to), y(from)];
    return { x: left, y: top, width: Math.max(right - left, 1), height: bottom - top };
  };
  return rows.map(({ time, rain, irrigation }) => (
    <g key={time}>
      {rain > 0 && <rect data-bar="rain" fill={color("channel-rain")} {...bar(time, 0, rain)} />}
      {irrigation > 0 && (
        <rect data-bar="irrigation" fill={color("irrigation")} {...bar(time, rain, rain + irrigation)} />
      )}
    </g>
  ));
}

function Values({ days, of }: Omit<Props, "label">) {
  const { messages, format } = useLocale();
  const t = messages.water;
  const time = Number(useActiveTooltipLabel());
  const day = days.find(({ date }) => Date.parse(date) === time);
  if (!day) return null;
  const least = day.reserve_at_most > day.reserve ? `${format.amount(DEPTH, day.reserve)}–` : "";
  const lines =
    of === "probe"
      ? [[t.probe, day.probe === null ? messages.today.noValue : format.percent(day.probe / 100)]]
      : [
          [t.reserve, least + format.measure(DEPTH, day.reserve_at_most)],
          [t.refillLine, format.measure(DEPTH, day.refill_line)],
          [t.totals.used, format.measure(DEPTH, day.used)],
          [t.totals.rain, format.measure(DEPTH, day.rain)],
          [t.totals.irrigation, format.measure(DEPTH, day.irrigation)],
        ];
  return (
    <TooltipBox title={format.date(day.date)}>
      {lines.map(([name, value]) => (
        <p key={name}>
          {name}: <b>{value}</b>
        </p>
      ))}
    </TooltipBox>
  );
}
