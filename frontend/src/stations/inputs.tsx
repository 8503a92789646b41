import { useId, useState } from "react";
import { useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { Input, NOT_BLANK } from "@/ui/form";

/** The stations whose id holds the text. `exists` is undefined until that is certain. */
function useStationsLike(text: string) {
  const { data, isLoading } = useApi("/api/v1/stations", { query: { q: text, limit: 10 } }, { keep: true });
  const isListed = data?.items.some(({ id }) => id === text);
  return { found: data, exists: isLoading || (!isListed && data?.next) ? undefined : isListed };
}

type StationProps = { initial?: string; hint?: string; except?: string };

/** A station's id, with suggestions, since a hub may have too many for a list. A hub's only station is filled in. */
export function StationInput({ initial, hint, except }: StationProps) {
  const { messages } = useLocale();
  const id = useId();
  const [typed, setTyped] = useState(initial);
  const { found, exists } = useStationsLike(typed ?? "");
  const value = typed ?? (found?.total === 1 ? found.items[0]?.id : "");
  const unknown = typed && exists === false ? messages.input.noStation : undefined;
  return (
    <div>
      <Input
        label={messages.common.station}
        hint={hint}
        name="station"
        list={id}
        value={value}
        problem={except && value === except ? messages.input.sameStation : unknown}
        onChange={(event) => setTyped(event.target.value)}
        maxLength={64}
        autoCapitalize="none"
        autoComplete="off"
        required
      />
      <datalist id={id}>
        {found?.items
          .filter(({ id }) => id !== except)
          .map(({ id }) => (
            <option key={id} value={id} />
          ))}
      </datalist>
    </div>
  );
}

export const asStationId = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9_-]+/g, "-");

/** The id to give a station. What is typed is made into one: "Várzea 2" is saved as "varzea-2". */
export function StationIdInput({ initial = "" }: { initial?: string }) {
  const { messages } = useLocale();
  const [typed, setTyped] = useState(initial);
  const id = asStationId(typed.trim()).slice(0, 64);
  const { exists } = useStationsLike(id);
  return (
    <div>
      <Input
        label={messages.connect.name}
        hint={id === typed ? messages.connect.nameHint : messages.input.savedAs({ id })}
        value={typed}
        problem={exists && id !== initial ? messages.input.takenStation : undefined}
        onChange={({ target }) => setTyped(target.value)}
        pattern={NOT_BLANK}
        maxLength={64}
        autoCapitalize="none"
        autoComplete="off"
        required
      />
      <input type="hidden" name="id" value={id} />
    </div>
  );
}

function isZone(name: string) {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: name }));
  } catch {
    return false;
  }
}

export function ZoneInput({ onChange, ...props }: Omit<Parameters<typeof Input>[0], "label">) {
  const { messages } = useLocale();
  const id = useId();
  // Only what is typed is checked: the hub may have a zone that an old browser does not know.
  const [typed, setTyped] = useState("");
  return (
    <div>
      <Input
        label={messages.stations.zone}
        name="zone"
        list={id}
        autoCapitalize="none"
        spellCheck={false}
        problem={typed && !isZone(typed) ? messages.input.noZone : undefined}
        onChange={(event) => {
          setTyped(event.target.value);
          onChange?.(event);
        }}
        {...props}
      />
      <datalist id={id}>
        {Intl.supportedValuesOf("timeZone").map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </div>
  );
}
