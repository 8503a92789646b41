import { Flag, NotebookPen, Search, SprayCan } from "lucide-react";
import type { Schemas } from "@/api/client";

export const RECORD_ICONS = { spray: SprayCan, count: Search, biofix: Flag, note: NotebookPen };

export type Mark = { date: string; kind: keyof typeof RECORD_ICONS };

/** The records to mark on a model's calendar and chart: only those for its own target. */
export function marksOf(model: Schemas["ModelSeason"], records: Schemas["Record"][]): Mark[] {
  const counts = records.filter(
    ({ kind, targets }) => kind === "count" && targets.some((each) => each === model.id || each === model.target),
  );
  return [
    ...counts,
    ...model.biofixes.map((date) => ({ date, kind: "biofix" as const })),
    ...model.sprays.map((date) => ({ date, kind: "spray" as const })),
  ];
}
