/** Recharts is half of the dashboard's script, so it is loaded only when a chart is drawn. */

import dynamic from "next/dynamic";
import { Skeleton } from "@/ui/feedback";

const Blank = () => <Skeleton className="h-full" />;

export const TimeChart = dynamic(() => import("./bundle").then((module) => module.TimeChart), {
  ssr: false,
  loading: Blank,
});
export const TotalChart = dynamic(() => import("./bundle").then((module) => module.TotalChart), {
  ssr: false,
  loading: Blank,
});
export const WaterChart = dynamic(() => import("./bundle").then((module) => module.WaterChart), {
  ssr: false,
  loading: Blank,
});
