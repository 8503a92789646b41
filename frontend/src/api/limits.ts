/** What the hub accepts, so that a form can say so before it is sent. A test checks hub-limits.json against the hub. */

export { default as LIMITS } from "./hub-limits.json";

/** A range as an input's `min` and `max`. In other units it is rounded inwards, so that both ends are accepted. */
export function between([low = 0, high = 0]: number[], scale = 1) {
  const thousandths = (value: number) => Number((value * scale * 1000).toFixed(6));
  return { min: Math.ceil(thousandths(low)) / 1000, max: Math.floor(thousandths(high)) / 1000 };
}
