import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  useActiveTooltipLabel,
  useXAxisScale,
  useYAxisScale,
  XAxis,
  YAxis,
} from "recharts";
import type { Channel } from "@/api/channels";
import { useLocale } from "@/i18n/locale";
import { color, GRID, timeAxis, TOOLTIP, TooltipBox, valueAxis } from "./parts";
import { timeTicks, valueTicks } from "./ticks";
import { INSET } from "./zoom";

/** One step, in the channel's own unit. `mean` is the total for a channel that is summed, and null in a gap. */
export type Point = {
  time: number;
  mean: number | null;
  min?: number | null;
  max?: number | null;
  flagged?: boolean;
  flagged_value?: number | null;
};
/** A line, or for a channel that is summed a bar for each step. `step` is in milliseconds. */
export type Trace = { name: string; tone: string; dash?: string; step: number; points: Point[] };

type Props = {
  label: string;
  channel: Channel;
  zone: string;
  from: number;
  to: number;
  traces: Trace[];
  shaded?: { from: number; to: number }[];
  limit?: number;
};

export function TimeChart({ label, channel, zone, from, to, traces, shaded = [], limit }: Props) {
  const { format } = useLocale();
  const summed = channel.summary === "sum";
  const rows = traces.map(({ points, step }) =>
    points.map((point, index) => {
      const mean = format.convert(channel, point.mean);
      const band = summed
        ? [0, mean]
        : [format.convert(channel, point.min) ?? mean, format.convert(channel, point.max) ?? mean];
      const alone = points[index - 1]?.mean == null && points[index + 1]?.mean == null;
      const flag = format.convert(channel, point.flagged_value) ?? mean;
      const time = point.time + (summed ? step / 2 : 0);
      return { time, mean, band: mean === null ? null : band, alone, flagged: point.flagged, flag };
    }),
  );
  const values = [...rows.flat().flatMap((row) => [...(row.band ?? []), row.flag]), limit].filter(
    (value) => value != null,
  );
  // The axis spans at least this much, so that a sensor's flicker does not look like a swing.
  const leastSpan = summed ? 2 * format.scale(channel) : channel.decimals ? 4 : 20;
  const y = valueTicks(values, leastSpan, channel.unit === "%" ? channel.high : Infinity);
  const x = timeTicks(from, to, zone, format);

  return (
    <ComposedChart
      responsive
      className="size-full"
      aria-label={label}
      margin={{ top: INSET.top, right: INSET.right, bottom: 0, left: 0 }}
    >
      {shaded.map((span) => (
        <ReferenceArea
          key={span.from}
          x1={span.from}
          x2={span.to}
          fill={color("wet")}
          fillOpacity={1}
          zIndex={-150}
          shapeRendering="crispEdges"
          ifOverflow="hidden"
        />
      ))}
      <CartesianGrid {...GRID} />
      <XAxis {...timeAxis(x)} domain={[from, to]} allowDataOverflow />
      <YAxis {...valueAxis(y)} width={INSET.left} tickFormatter={(value) => format.number(value, 2)} />
      {limit !== undefined && <ReferenceLine y={limit} stroke={color("ink")} strokeDasharray="4 4" />}
      {summed && <Bars traces={traces} from={from} to={to} />}
      {!summed &&
        traces.map(({ tone }, index) => (
          <Area
            key={tone}
            data={rows[index]}
            dataKey="band"
            stroke="none"
            fill={color(tone)}
            fillOpacity={0.2}
            activeDot={false}
            isAnimationActive={false}
          />
        ))}
      {/* Beside bars the line is invisible, but Recharts needs its data for the axes and the tooltip. */}
      {traces.map(({ tone, dash, points }, index) => (
        <Line
          key={tone}
          data={rows[index]}
          dataKey="mean"
          stroke={summed ? "none" : color(tone)}
          strokeWidth={points.length > 400 ? 1.25 : 2}
          strokeDasharray={dash}
          activeDot={false}
          isAnimationActive={false}
          dot={({ cx, cy, payload, index }) =>
            !summed &&
            payload.alone &&
            payload.mean !== null && <circle key={index} cx={cx} cy={cy} r={2.5} fill={color(tone)} />
          }
        />
      ))}
      {traces.map(({ tone }, index) => (
        <Line
          key={tone}
          data={rows[index]}
          dataKey={(row) => (row.flagged ? (row.flag ?? y[0]) : null)}
          stroke="none"
          dot={{ r: 3.5, fill: color("card"), stroke: color("high"), strokeWidth: 2, className: "flagged" }}
          activeDot={false}
          isAnimationActive={false}
        />
      ))}
      <Tooltip {...TOOLTIP} content={<Values {...{ channel, zone, traces }} reach={(to - from) / 100} />} />
    </ComposedChart>
  );
}

/** Each bar spans its step, which Recharts' own cannot on a time axis. A total of 0 is a thin bar, and a gap has none. */
function Bars({ traces, from, to }: Pick<Props, "traces" | "from" | "to">) {
  const [x, y] = [useXAxisScale(), useYAxisScale()];
  if (!x || !y) return null;
  const across = (time: number) => x(Math.min(Math.max(time, from), to)) ?? 0;
  const bottom = y(0) ?? 0;
  return traces.map(({ tone, step, points }, index) => (
    <g key={tone} className="bars" fill={color(tone)}>
      {points.map(({ time, mean }) => {
        if (mean === null) return null;
        const width = (across(time + step) - across(time)) / traces.length;
        const height = Math.max(bottom - (y(mean) ?? bottom), 2);
        return (
          <rect
            key={time}
            x={across(time) + index * width}
            y={bottom - height}
            width={Math.max(width - 1, 1)}
            height={height}
          />
        );
      })}
    </g>
  ));
}

function Values({ channel, zone, traces, reach }: Pick<Props, "channel" | "zone" | "traces"> & { reach: number }) {
  const { messages, format } = useLocale();
  // A bar is pointed at by its middle, and named by its start.
  const time = Number(useActiveTooltipLabel()) - (channel.summary === "sum" ? (traces[0]?.step ?? 0) / 2 : 0);
  if (Number.isNaN(time)) return null;
  return (
    <TooltipBox title={format.dateAndClock(time, zone)}>
      {traces.map(({ name, tone, points }) => {
        // Stations need not measure at the same moments.
        const distance = (point: Point) => Math.abs(point.time - time);
        const [point] = points.filter((each) => distance(each) <= reach).sort((a, b) => distance(a) - distance(b));
        return (
          <p key={tone}>
            {traces.length > 1 && `${name}: `}
            <b>{format.measure(channel, point?.mean)}</b>
            {channel.summary === "mean" &&
              point?.min !== point?.max &&
              ` (${format.amount(channel, point?.min)}–${format.amount(channel, point?.max)})`}
            {point?.flagged && ` · ${messages.history.flagged}`}
          </p>
        );
      })}
    </TooltipBox>
  );
}
