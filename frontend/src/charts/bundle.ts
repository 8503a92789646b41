/** The charts in one lazily loaded module, so that they share one copy of Recharts. */

export { TimeChart } from "./time-chart";
export { TotalChart } from "./total-chart";
export { WaterChart } from "./water-chart";
