import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";

const DEGREES = { unit: "°C", decimals: 1 };

/** A model's figures in the chosen units. Only degree-days have another. */
export function useModelScale({ unit, degree_days }: Schemas["ModelSeason"]) {
  const { messages, format } = useLocale();
  const scale = degree_days ? format.scale(DEGREES) : 1;
  return {
    unit: degree_days ? messages.field.degreeDays({ unit: format.unit(DEGREES) }) : unit,
    // To a tenth, as the hub rounds a threshold: 250 in °F is 138.9 in °C, and must come back as 250.
    convert: <T extends number | null>(value: T) =>
      (value === null || scale === 1 ? value : Math.round(value * scale * 10) / 10) as T,
  };
}
