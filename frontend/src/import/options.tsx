import { type FocusEvent, type KeyboardEvent, useState } from "react";
import { useChannels } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { ZoneInput } from "@/stations/inputs";
import { Input, Select } from "@/ui/form";

export const OPTIONS = ["tz", "columns", "start", "date_order", "units", "scale", "interval"] as const;

export type Option = (typeof OPTIONS)[number] | "station";

/** What the user has typed or chosen. An option that was cleared again is an empty string. */
export type Given = Partial<Record<Option, string>>;

export const answered = (given: Given) =>
  Object.fromEntries(Object.entries(given).filter(([, value]) => value)) as Schemas["ImportOptions"];

const SKIP = "-";

type Props = {
  option: Option;
  need?: Schemas["Need"];
  value: string;
  fallback?: string;
  onChange: (value: string) => void;
};

/** One option of an import. With `need` it is a question that must be answered. */
export function OptionInput({ option, need, value, fallback, onChange }: Props) {
  const { messages } = useLocale();
  const t = messages.import;
  const hint = need ? need.reason[0]?.toUpperCase() + need.reason.slice(1) : t.hints[option];
  const labels = {
    label: { ...t.options, station: messages.common.station, tz: messages.stations.zone }[option],
    hint,
  };
  // Each change reads the whole file again, so text is applied only when the input loses the focus.
  const text = {
    hint,
    defaultValue: value,
    placeholder: fallback,
    autoCapitalize: "none",
    onBlur: (event: FocusEvent<HTMLInputElement>) => onChange(event.target.value.trim()),
    onKeyDown: (event: KeyboardEvent<HTMLInputElement>) => event.key === "Enter" && event.currentTarget.blur(),
  };
  const named: Partial<Record<Option, Record<string, string>>> = {
    date_order: t.dateOrders,
    units: { c: "°C", f: "°F" },
    scale: t.scales,
  };

  if (option === "columns" && need?.choices.length)
    return <Columns label={labels.label} names={need.choices} onChange={onChange} />;
  const choices = need?.choices.length ? need.choices : Object.keys(named[option] ?? {});
  if (choices.length) {
    return (
      <Select {...labels} value={value} onChange={({ target }) => onChange(target.value)}>
        <option value="">{need ? t.choose : t.automatic}</option>
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {named[option]?.[choice] ?? choice}
          </option>
        ))}
      </Select>
    );
  }
  if (option === "tz") return <ZoneInput {...text} />;
  if (option === "start") {
    const type = need && !need.example.includes("T") ? "date" : "datetime-local";
    return <Input {...labels} type={type} defaultValue={value} onChange={({ target }) => onChange(target.value)} />;
  }
  return <Input {...labels} {...text} />;
}

type ColumnsProps = { label: string; names: string[]; onChange: (columns: string) => void };

/** Assigns a role to each column by position, since a column's own name may hold anything. */
function Columns({ label, names, onChange }: ColumnsProps) {
  const { messages } = useLocale();
  const t = messages.import;
  const channels = useChannels();
  const [roles, setRoles] = useState(names.map(() => SKIP));
  function assign(column: number, role: string) {
    const next = roles.map((each, index) => (index === column ? role : each === role && role !== "time" ? SKIP : each));
    setRoles(next);
    onChange(next.some((each) => each !== SKIP && each !== "time") ? next.join(",") : "");
  }
  return (
    <fieldset className="col-span-full min-w-0">
      <legend className="mb-2 font-semibold">{label}</legend>
      <div className="grid grid-cols-2 items-end gap-3 md:grid-cols-4">
        {names.map((name, column) => (
          <Select
            key={column}
            label={name || t.column({ number: column + 1 })}
            value={roles[column]}
            onChange={({ target }) => assign(column, target.value)}
          >
            <option value={SKIP}>{t.skip}</option>
            <option value="time">{t.time}</option>
            {channels.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        ))}
      </div>
    </fieldset>
  );
}
