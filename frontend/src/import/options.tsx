import type { ChangeEvent } from "react";
import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { asStationId, ZoneInput } from "@/stations/inputs";
import { Input, Select } from "@/ui/form";

/** The options that any file may be given. The others are offered only when a file raises the question. */
export const USUAL_OPTIONS = ["start", "date_order", "units", "scale", "interval"] as const;
export const OPTIONS = ["station", "sheet", "sensor", "columns", "tz", "crop", ...USUAL_OPTIONS] as const;

export type Option = (typeof OPTIONS)[number];

/** What the user has typed or chosen. An option that was cleared again is an empty string. */
export type Given = Partial<Record<Option, string>>;

export const answered = (given: Given) =>
  Object.fromEntries(Object.entries(given).filter(([, value]) => value)) as Schemas["ImportOptions"];

/** The hub words a reason to follow a colon. */
export const asSentence = (reason: string) => reason[0]?.toUpperCase() + reason.slice(1);

export type PlainOption = Exclude<Option, "sensor" | "columns" | "crop">;

type Props = {
  option: PlainOption;
  need?: Schemas["Need"];
  value: string;
  fallback?: string;
  onChange: (value: string) => void;
};

/** One option of an import. With `need` it is a question that must be answered. */
export function OptionInput({ option, need, value, fallback, onChange }: Props) {
  const { messages } = useLocale();
  const t = messages.import;
  const label = { ...t.options, station: messages.common.station, tz: messages.stations.zone }[option];
  const hint = need ? asSentence(need.reason) : { ...t.hints, sheet: undefined }[option];
  const named: Partial<Record<Option, Record<string, string>>> = {
    date_order: t.dateOrders,
    units: { c: "°C", f: "°F", mixed: t.mixedUnits },
    scale: t.scales,
  };

  const choices = need?.choices.length ? need.choices : Object.keys(named[option] ?? {});
  if (choices.length) {
    return (
      <Select label={label} hint={hint} value={value} onChange={({ target }) => onChange(target.value)}>
        <option value="">{need ? t.choose : t.automatic}</option>
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {named[option]?.[choice] ?? choice}
          </option>
        ))}
      </Select>
    );
  }
  const text = {
    hint,
    defaultValue: value,
    placeholder: fallback,
    autoCapitalize: "none",
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) =>
      onChange(option === "station" ? asStationId(target.value.trim()) : target.value.trim()),
  };
  if (option === "tz") return <ZoneInput {...text} />;
  if (option !== "start") return <Input label={label} maxLength={64} {...text} />;
  return <Input label={label} type={need && !need.example.includes("T") ? "date" : "datetime-local"} {...text} />;
}
