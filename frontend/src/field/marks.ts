import { CloudRain, Droplets, Flag, NotebookPen, Search, SprayCan, Sprout } from "lucide-react";
import type { Schemas } from "@/api/client";

export const RECORD_ICONS = {
  spray: SprayCan,
  count: Search,
  biofix: Flag,
  stage: Sprout,
  rain: CloudRain,
  irrigation: Droplets,
  note: NotebookPen,
};

export type Mark = { date: string; kind: keyof typeof RECORD_ICONS };

/** The records to mark on a model's calendar and chart: only those for its own target, or a growth model's stages. */
export function marksOf(model: Schemas["ModelSeason"], records: Schemas["Record"][]): Mark[] {
  const own = records.filter(({ kind, targets }) =>
    model.kind === "growth"
      ? kind === "stage"
      : kind === "count" && targets.some((each) => each === model.id || each === model.target),
  );
  return [
    ...own,
    ...model.biofixes.map((date) => ({ date, kind: "biofix" as const })),
    ...model.sprays.map((date) => ({ date, kind: "spray" as const })),
  ];
}
