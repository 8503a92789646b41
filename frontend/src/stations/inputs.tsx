import { useId, useState } from "react";
import { useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { Input } from "@/ui/form";

/** A station's id, with suggestions, since a hub may have too many for a list. A hub's only station is filled in. */
export function StationInput({ initial, hint }: { initial?: string; hint?: string }) {
  const { messages } = useLocale();
  const id = useId();
  const [typed, setTyped] = useState(initial);
  const found = useApi("/api/v1/stations", { query: { q: typed ?? "", limit: 10 } }, { keep: true }).data;
  const value = typed ?? (found?.total === 1 ? found.items[0]?.id : "");
  return (
    <div>
      <Input
        label={messages.common.station}
        hint={hint}
        name="station"
        list={id}
        value={value}
        onChange={(event) => setTyped(event.target.value)}
        maxLength={64}
        autoCapitalize="none"
        autoComplete="off"
        required
      />
      <datalist id={id}>
        {found?.items.map(({ id }) => (
          <option key={id} value={id} />
        ))}
      </datalist>
    </div>
  );
}

export function ZoneInput(props: Omit<Parameters<typeof Input>[0], "label">) {
  const { messages } = useLocale();
  const id = useId();
  return (
    <div>
      <Input label={messages.stations.zone} name="zone" list={id} autoCapitalize="none" spellCheck={false} {...props} />
      <datalist id={id}>
        {Intl.supportedValuesOf("timeZone").map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </div>
  );
}
