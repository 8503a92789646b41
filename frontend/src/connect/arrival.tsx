import { Check, Hourglass } from "lucide-react";
import { type ChannelId, useChannels, valueOf } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { href } from "@/lib/url";
import { Readings } from "@/stations/readings";
import { Findings } from "@/stations/status";
import { Button } from "@/ui/button";
import { Age, Card, Code } from "@/ui/content";
import { Notice } from "@/ui/feedback";
import { Link } from "@/ui/link";

// The page says the first two in its own way, and the last is of no help in setting a device up.
const LEFT_OUT = ["no_reading", "console_several", "clock_unsynced"];
// With one of these, any readings that come are of no use to a model.
const NOT_YET = ["console_choose_air", "console_no_air", "posts_not_understood", "two_sensors"];

/** The station's first reading as it arrives, or its last raw line with why that gave none. */
export function Arrival({ station, explain }: { station: Schemas["StationNow"]; explain: boolean }) {
  const t = useLocale().messages.connect;
  const path = { id: station.id };
  const lines = useApi("/api/internal/stations/{id}/lines", { path, query: { limit: 1 } }, { every: POLL.live });
  const line = lines.data?.items[0];
  const arrival = useApi("/api/internal/stations/{id}/arrival", explain ? { path } : null, { every: POLL.live });
  const reason = arrival.data?.problem;
  const findings = station.notices.filter(({ kind }) => !LEFT_OUT.includes(kind));
  const arrived = station.state === "live" && !reason && !findings.some(({ kind }) => NOT_YET.includes(kind));
  // The station's own list of channels follows its hours, and so can be a minute behind its first reading.
  const channels = useChannels()
    .map(({ id }) => id as ChannelId)
    .filter((id) => station.channels.includes(id) || valueOf(station.latest ?? {}, id) !== null);
  return (
    <Card title={t.arrival}>
      <div role="status" className="space-y-2">
        {!line && <Notice icon={Hourglass}>{t.waiting}</Notice>}
        {arrived && <Notice icon={Check}>{t.arrived}</Notice>}
        {reason && <Notice tone="warning">{t.notUnderstood({ reason })}</Notice>}
        <Findings findings={findings} />
      </div>
      {arrived && <Readings station={{ ...station, channels }} maxTiles={2} />}
      {line && (
        <div className="space-y-1">
          <p className="caption">
            {t.lastLine}: <Age time={line.time} />
          </p>
          <div role="group" aria-label={t.lastLine} tabIndex={0} className="max-h-40 overflow-y-auto rounded-lg">
            <Code>{line.text}</Code>
          </div>
        </div>
      )}
      {arrived && (
        <Button variant="primary" className="w-full" asChild>
          <Link href={href("/station/", path)}>{t.done}</Link>
        </Button>
      )}
    </Card>
  );
}
