/** Recharts is half of the dashboard's script, so it is loaded only when a chart is drawn. */

import dynamic from "next/dynamic";
import { type ComponentType, createContext, useContext } from "react";
import { Skeleton } from "@/ui/feedback";

const Blank = () => <Skeleton className="h-full" />;

/** True on a page that is meant to be printed. */
export const ForPaper = createContext(false);

/** A browser prints without waiting for a chart to take the paper's width, so a copy of that width is kept ready. */
function printable<Props extends object>(Chart: ComponentType<Props>) {
  return function Printable(props: Props) {
    if (!useContext(ForPaper)) return <Chart {...props} />;
    return (
      <div className="relative h-full">
        <div className="h-full print:hidden">
          <Chart {...props} />
        </div>
        <div inert className="invisible absolute top-0 right-full h-full w-[680px] print:visible print:static">
          <Chart {...props} />
        </div>
      </div>
    );
  };
}

export const TimeChart = printable(
  dynamic(() => import("./bundle").then((module) => module.TimeChart), { ssr: false, loading: Blank }),
);
export const TotalChart = printable(
  dynamic(() => import("./bundle").then((module) => module.TotalChart), { ssr: false, loading: Blank }),
);
export const WaterChart = printable(
  dynamic(() => import("./bundle").then((module) => module.WaterChart), { ssr: false, loading: Blank }),
);
