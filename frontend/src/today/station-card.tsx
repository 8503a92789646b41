import { type Channel, useChannels, valueOf } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { TimeChart } from "@/charts";
import { channelTone } from "@/charts/parts";
import { hasValues, presetRange, stepsOf, useSeries } from "@/history/series";
import { useLocale } from "@/i18n/locale";
import { MINUTE, useNow } from "@/lib/time";
import { href } from "@/lib/url";
import { Readings, useIsCurrent } from "@/stations/readings";
import { Findings, StateBadge } from "@/stations/status";
import { Age, Card } from "@/ui/content";
import { Loaded } from "@/ui/feedback";
import { Link } from "@/ui/link";

type Props = { station: Schemas["StationNow"] };

// More tiles than this would push the day's charts off a phone's screen.
const MAX_TILES = 4;

export function StationCard({ station }: Props) {
  const { messages } = useLocale();
  const current = useIsCurrent(station);
  return (
    <Card
      title={current ? messages.today.now : messages.stations.lastReading}
      note={<ReadingSource station={station} />}
      action={<StateBadge state={station.state} />}
    >
      <Findings findings={station.notices.filter(({ severity }) => severity === "warning" || !station.latest)} />
      <Readings station={station} maxTiles={MAX_TILES} />
    </Card>
  );
}

/** Which station a reading is from, and when. */
export function ReadingSource({ station: { id, state, latest, zone } }: Props) {
  const { format } = useLocale();
  return (
    <>
      <Link href={href("/station/", { id })} className="link">
        {id}
      </Link>
      {latest && <> · {state === "imported" ? format.dateAndClock(latest.time, zone) : <Age time={latest.time} />}</>}
    </>
  );
}

/** Charts of what makes leaves wet and diseases grow: humidity, temperature, and rain if there was any. */
export function LastDay({ station }: Props) {
  const { messages } = useLocale();
  const air = useChannels((["humidity", "temperature"] as const).filter((id) => station.channels.includes(id)));
  const summed = useChannels(station.channels).filter(
    ({ id, summary }) => summary === "sum" && valueOf(station.totals, id),
  );
  const channels = [...air, ...summed];
  if (!station.latest || !channels.length) return null;
  return (
    <Card
      title={station.state === "imported" ? messages.today.finalDay : messages.today.lastDay}
      action={
        <Link href={href("/history/", { station: station.id })} className="py-1 text-sm link">
          {messages.pages.history}
        </Link>
      }
    >
      {channels.map((channel) => (
        <DayChart key={channel.id} station={station} channel={channel} />
      ))}
    </Card>
  );
}

function DayChart({ station, channel }: Props & { channel: Channel }) {
  const { messages, format } = useLocale();
  const range = presetRange("day", station, useNow(MINUTE));
  const query = useSeries(station.id, channel, range);
  const name = format.title(channel);
  const limit = channel.id === "humidity" ? station.wet_rh : undefined;
  return (
    <div>
      <div className="flex flex-wrap justify-between gap-x-3 text-sm">
        <h3 className="font-semibold">{name}</h3>
        {limit && <p className="text-muted">{messages.field.wetFrom({ humidity: format.percent(limit / 100) })}</p>}
      </div>
      <Loaded query={query}>
        {(series) =>
          hasValues(series) ? (
            <div className="h-32">
              <TimeChart
                label={name}
                {...{ channel, limit, ...range }}
                zone={station.zone}
                traces={[{ name, tone: channelTone(channel), ...stepsOf(series, channel, station.zone) }]}
              />
            </div>
          ) : (
            <p className="py-3 text-muted">{messages.history.nothing}</p>
          )
        }
      </Loaded>
    </div>
  );
}
