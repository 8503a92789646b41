import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { Button } from "@/ui/button";
import { Card, Code, Disclosure } from "@/ui/content";
import { ErrorNotice, Notice, withCommands } from "@/ui/feedback";
import { Choice } from "@/ui/form";

type Protocol = { name: string; type: string; afterToken: string; more?: Record<string, string> };

// The apps' own words are not translated, so that they can be found on the phone's screen.
// A console that uploads by GET joins its values straight to the path, which therefore ends with "?".
const PROTOCOLS: Record<(typeof KINDS)[number], Protocol> = {
  ecowitt: { name: "Ecowitt", type: "Ecowitt", afterToken: "" },
  ambient: { name: "Ambient", type: "AmbientWeather", afterToken: "?" },
  wunderground: {
    name: "Weather Underground",
    type: "Wunderground",
    afterToken: "?",
    more: { "Station ID": "dewline", "Station Key": "dewline" }, // the apps insist on these, and the hub ignores them
  },
};
const KINDS = ["ecowitt", "ambient", "wunderground"] as const;

export function ConsoleSetup({ station, hub }: { station: string; hub: Schemas["WaysIn"] }) {
  const t = useLocale().messages.connect;
  const [kind, setKind] = useState<(typeof KINDS)[number]>("ecowitt");
  const [made, setMade] = useState<Schemas["StationToken"]>();
  const mutation = useMutation();
  const makeToken = () =>
    mutation.send(
      (query) => api.POST("/api/internal/stations/{id}/tokens", { params: { path: { id: station }, query } }),
      setMade,
    );
  const { type, afterToken, more } = PROTOCOLS[kind];
  return (
    <Card title={t.console} note={t.untried}>
      {hub.only_local && <Notice tone="warning">{t.onlyLocal}</Notice>}
      <Choice label={t.app} options={KINDS} name={(each) => PROTOCOLS[each].name} value={kind} onChange={setKind} />
      {made ? (
        <>
          <p>{t.steps[kind]}</p>
          <Entries
            entries={{
              Customized: "Enable",
              "Protocol Type": type,
              "Server IP / Hostname": hub.address ?? `(${t.hubAddress})`,
              Path: `/push/${made.token}${afterToken}`,
              ...more,
              Port: String(hub.port),
              "Upload Interval": "60",
            }}
          />
          <p className="caption">
            {!hub.address && withCommands(`${t.findAddress} `)}
            {t.fixedAddress}
          </p>
          <Notice icon={KeyRound}>{t.tokenOnce({ name: made.name })}</Notice>
          <Disclosure title={t.otherDevice}>
            <Code>
              {`curl -H "Authorization: Bearer ${made.token}" -d "temperature=21.5 humidity=77" ${location.origin}/api/v1/stations/${station}/lines`}
            </Code>
          </Disclosure>
        </>
      ) : (
        <>
          <p className="text-muted">{t.makeTokenNote}</p>
          <ErrorNotice error={mutation.error} />
          <Button variant="primary" className="w-full" disabled={mutation.busy} onClick={makeToken}>
            <KeyRound />
            {t.makeToken}
          </Button>
        </>
      )}
    </Card>
  );
}

/** One tap selects a whole value. A page that is served by plain HTTP may not write to the clipboard. */
function Entries({ entries }: { entries: Record<string, string> }) {
  return (
    <dl className="divide-y divide-edge/30 rounded-xl bg-well px-3">
      {Object.entries(entries).map(([name, value]) => (
        <div key={name} className="flex flex-wrap items-baseline justify-between gap-x-4 py-2">
          <dt lang="en" className="caption">
            {name}
          </dt>
          <dd className="font-mono text-sm font-semibold wrap-anywhere select-all">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
