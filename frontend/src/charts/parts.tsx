/** What the charts have in common, apart from Recharts itself, which is loaded only when one is drawn. */

import type { ReactNode } from "react";
import type { Channel } from "@/api/channels";
import type { timeTicks } from "./ticks";

/** A colour of the theme. A channel's is `channel-<id>`, and one that the theme lacks gets the first series' colour. */
export const color = (name: string) => `var(--color-${name}, var(--color-series-1))`;

export const channelTone = ({ id }: Channel) => `channel-${id}`;

const AXIS = { tick: { fill: color("muted"), fontSize: 13 }, tickLine: false, stroke: color("edge") } as const;

export const GRID = { vertical: false, stroke: color("line") };
export const TOOLTIP = { cursor: { stroke: color("edge") }, isAnimationActive: false, filterNull: false };

export const timeAxis = ({ ticks, label }: ReturnType<typeof timeTicks>) =>
  ({ ...AXIS, dataKey: "time", type: "number", ticks, tickFormatter: label, height: 24 }) as const;

export const valueAxis = (ticks: number[]) => ({
  ...AXIS,
  axisLine: false,
  domain: [ticks[0] ?? 0, ticks.at(-1) ?? 1],
  ticks,
  interval: 0,
});

export function TooltipBox({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="max-w-60 space-y-0.5 rounded-xl border bg-card px-3 py-2 text-sm shadow-lg">
      <p className="text-muted">{title}</p>
      {children}
    </div>
  );
}

export function Legend({ children }: { children: ReactNode }) {
  return <ul className="flex flex-wrap gap-x-4 gap-y-1 caption">{children}</ul>;
}

export function LegendItem({ mark, children }: { mark: ReactNode; children: ReactNode }) {
  return (
    <li className="flex min-w-0 items-center gap-1.5">
      {mark}
      <span className="min-w-0">{children}</span>
    </li>
  );
}

export function LineSample({ tone, dash }: { tone: string; dash?: string }) {
  return (
    <svg aria-hidden width={22} height={8} className="shrink-0">
      <path d="M0 4h22" stroke={color(tone)} strokeWidth={2.5} strokeDasharray={dash} />
    </svg>
  );
}

export function Swatch({ tone, opacity }: { tone: string; opacity?: number }) {
  return <span className="h-3.5 w-5 shrink-0 rounded-sm" style={{ background: color(tone), opacity }} />;
}

export function Flag() {
  return <span className="size-2.5 shrink-0 rounded-full border-2 border-high" />;
}
