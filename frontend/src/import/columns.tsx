/** Choosing what each column is, and which of a file's sensors to read. */

import { useChannels } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { Checkbox, Select } from "@/ui/form";
import { asSentence } from "./options";

type Column = Schemas["FileColumn"];

const SKIP = "-";

/** A role may carry a form or a unit, as in rain:in. */
const channelOf = (role: string) => role.split(":")[0]!;

/** The `columns` option, as roles by key. An import from the command line may have given them by position. */
function parseRoles(option: string, columns: Column[]): [key: string, role: string][] {
  return (option ? option.split(",") : []).map((entry, position) => {
    const [key, role] = entry.includes("=") ? entry.split("=") : [columns[position]?.key, entry];
    return [key?.trim() ?? "", role!.trim()];
  });
}

type ColumnsProps = {
  columns: Column[];
  /** Questions about the unit of one column. */
  unitNeeds: Schemas["Need"][];
  value: string;
  onChange: (option: string) => void;
};

/** Only the user's own choices are sent, each under its column's name. The hub works out the rest. */
export function ColumnPicker({ columns, unitNeeds, value, onChange }: ColumnsProps) {
  const t = useLocale().messages.import;
  const channels = useChannels();
  const chosen = new Map(parseRoles(value, columns));
  const forms: Record<string, string> = t.forms;

  function choose(key: string, role: string) {
    const isShared = role === SKIP || role === "time";
    const kept = [...chosen].filter(
      ([other, its]) => other !== key && (isShared || channelOf(its) !== channelOf(role)),
    );
    onChange([[key, role], ...kept].map((pair) => pair.join("=")).join(","));
  }

  return (
    <ul className="grid gap-x-4 gap-y-3 sm:grid-cols-2 md:grid-cols-3">
      {columns.map(({ key, name, values, role: found }, position) => {
        const role = chosen.get(key) ?? found ?? SKIP;
        const label = name || t.column({ number: position + 1 });
        const need = unitNeeds.find(({ column }) => column === key);
        return (
          <li key={key} className="min-w-0 space-y-2 wrap-anywhere">
            <Select
              label={label}
              hint={values.slice(0, 3).join(" · ")}
              value={channelOf(role)}
              onChange={({ target }) => choose(key, target.value)}
            >
              <option value={SKIP}>{t.skip}</option>
              <option value="time">{t.time}</option>
              {channels.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
            {need && (
              <Select
                label={t.columnUnit({ name: label })}
                value={need.choices.includes(role) ? role : ""}
                onChange={({ target }) => choose(key, target.value || SKIP)}
              >
                <option value="">{t.choose}</option>
                {need.choices.map((choice) => (
                  <option key={choice} value={choice}>
                    {forms[choice] ?? choice.split(":").at(-1)}
                  </option>
                ))}
              </Select>
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function Reason({ need }: { need?: Schemas["Need"] }) {
  return need && <p className="mb-3 caption">{asSentence(need.reason)}</p>;
}

type SensorsProps = { sensors: Schemas["FileSensor"][]; value: string; onChange: (option: string) => void };

export function SensorPicker({ sensors, value, onChange }: SensorsProps) {
  const t = useLocale().messages.import;
  const channels = useChannels();
  const chosen = value ? value.split(",") : [];
  return (
    <fieldset className="min-w-0 wrap-anywhere">
      <legend className="font-semibold">{t.options.sensor}</legend>
      <p className="caption">{t.hints.sensor}</p>
      {sensors.map(({ name, lines, first }) => (
        <div key={name}>
          <Checkbox
            label={name}
            checked={chosen.includes(name)}
            onChange={({ target }) =>
              onChange((target.checked ? [...chosen, name] : chosen.filter((each) => each !== name)).join(","))
            }
          />
          <p className="-mt-2 ml-8 caption">
            {[
              ...channels.filter(({ id }) => id in first).map(({ id, name }) => `${name} ${first[id]}`),
              t.sensorLines({ count: lines }),
            ].join(" · ")}
          </p>
        </div>
      ))}
    </fieldset>
  );
}
