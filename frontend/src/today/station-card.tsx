import {
  Activity,
  Droplets,
  type LucideIcon,
  MoveDownRight,
  MoveRight,
  MoveUpRight,
  Shovel,
  Sun,
  Thermometer,
} from "lucide-react";
import Link from "next/link";
import { type Channel, useChannels, valueOf } from "@/api/channels";
import { offlineSince, type Schemas } from "@/api/client";
import { TimeChart } from "@/charts";
import { channelTone, color } from "@/charts/parts";
import { hasValues, presetRange, stepsOf, useSeries } from "@/history/series";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { MINUTE, useNow } from "@/lib/time";
import { href } from "@/lib/url";
import { Findings, StateBadge } from "@/stations/status";
import { Age, Card } from "@/ui/content";
import { Loaded } from "@/ui/feedback";

type Props = { station: Schemas["StationNow"] };

// A channel that is not listed gets a general icon.
const ICONS: Record<string, LucideIcon> = { temperature: Thermometer, humidity: Droplets, soil: Shovel, light: Sun };

/** A change in an hour that is smaller than this is within the flicker of a cheap sensor. */
const steadyWithin = ({ decimals }: Channel) => (decimals ? 5 / 10 ** decimals : 2);

/** Whether the latest reading can be taken for the present. */
export const useIsCurrent = (station: Schemas["Station"]) =>
  offlineSince.useValue() === null && station.state === "live";

function Readings({ station }: Props) {
  const { messages, format } = useLocale();
  const current = useIsCurrent(station);
  const { latest, trends } = station;
  const channels = useChannels(station.channels);
  if (!latest) return null;
  return (
    <dl data-current={current} className="grid grid-cols-2 gap-2">
      {channels.map((channel) => {
        const Icon = ICONS[channel.id] ?? Activity;
        const value = valueOf(latest, channel.id);
        return (
          <div
            key={channel.id}
            className={cn(
              "min-w-0 rounded-xl border p-3",
              current ? "border-page bg-page" : "border-dashed border-edge text-muted",
            )}
          >
            <dt className="flex items-center gap-1.5 caption">
              <Icon className="size-4 shrink-0" color={current ? color(channelTone(channel)) : undefined} />
              {channel.name}
            </dt>
            <dd>
              <span className={cn("text-3xl tracking-tight tabular-nums", current ? "font-bold" : "font-light")}>
                {format.amount(channel, value)}
              </span>{" "}
              <span className="font-medium text-muted">
                {value === null ? messages.today.noValue : format.unit(channel)}
              </span>
            </dd>
            {current && value !== null && channel.summary === "mean" && (
              <Trend channel={channel} change={valueOf(trends, channel.id)} />
            )}
          </div>
        );
      })}
    </dl>
  );
}

function Trend({ channel, change }: { channel: Channel; change: number | null }) {
  const { messages, format } = useLocale();
  if (change === null) return null;
  const steady = Math.abs(change) < steadyWithin(channel);
  const Icon = steady ? MoveRight : change > 0 ? MoveUpRight : MoveDownRight;
  const amount = format.number(Math.abs(change) * format.scale(channel), channel.decimals);
  return (
    <dd className="flex items-center gap-1 caption">
      <Icon className="size-3.5 shrink-0" />
      {steady ? messages.today.steady : messages.today.inAnHour({ change: `${change > 0 ? "+" : "−"}${amount}` })}
    </dd>
  );
}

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
      <Readings station={station} />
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

/** Charts of what makes leaves wet and diseases grow: humidity, temperature, and any summed channel, such as rain. */
export function LastDay({ station }: Props) {
  const { messages } = useLocale();
  const air = useChannels((["humidity", "temperature"] as const).filter((id) => station.channels.includes(id)));
  const summed = useChannels(station.channels).filter(({ summary }) => summary === "sum");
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
                traces={[{ name, tone: channelTone(channel), ...stepsOf(series) }]}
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
