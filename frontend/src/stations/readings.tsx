import {
  Activity,
  CloudRain,
  Droplets,
  Leaf,
  type LucideIcon,
  MoveDownRight,
  MoveRight,
  MoveUpRight,
  Shovel,
  Sun,
  SunMedium,
  Thermometer,
  Wind,
} from "lucide-react";
import { type Channel, useChannels, valueOf } from "@/api/channels";
import { offlineSince, type Schemas } from "@/api/client";
import { channelTone, color } from "@/charts/parts";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";

// In order of how much they say about disease. A channel that is not listed comes last, with a general icon.
export const ICONS: Record<string, LucideIcon> = {
  temperature: Thermometer,
  humidity: Droplets,
  rain: CloudRain,
  leaf_wetness: Leaf,
  soil: Shovel,
  light: Sun,
  wind: Wind,
  solar: SunMedium,
};

/** A change in an hour that is smaller than this is within the flicker of a cheap sensor. */
const steadyWithin = ({ decimals }: Channel) => (decimals ? 5 / 10 ** decimals : 2);

/** Whether the latest reading can be taken for the present. */
export const useIsCurrent = (station: Schemas["Station"]) =>
  offlineSince.useValue() === null && station.state === "live";

type Props = { station: Schemas["StationNow"]; maxTiles?: number; className?: string };

/** The latest value of each channel, or for a summed one its total over 24 hours. Past `maxTiles`, each is one line. */
export function Readings({ station, maxTiles = Infinity, className }: Props) {
  const { messages, format } = useLocale();
  const t = messages.today;
  const current = useIsCurrent(station);
  const { latest, trends, totals } = station;
  const measured: string[] = station.channels;
  const channels = useChannels([
    ...new Set([...Object.keys(ICONS).filter((id) => measured.includes(id)), ...measured]),
  ]);
  if (!latest) return null;
  return (
    <dl data-current={current} className={cn("grid grid-cols-2 gap-2", className)}>
      {channels.map((channel, index) => {
        const Icon = ICONS[channel.id] ?? Activity;
        const summed = channel.summary === "sum";
        const value = valueOf(summed ? totals : latest, channel.id);
        const tile = index < maxTiles;
        return (
          <div
            key={channel.id}
            className={cn(
              "min-w-0 px-3",
              tile ? "rounded-xl border py-3" : "col-span-full flex items-center justify-between gap-3",
              tile && (current ? "border-page bg-page" : "border-dashed border-edge"),
              !current && "text-muted",
            )}
          >
            <dt className="flex items-center gap-1.5 caption">
              <Icon className="size-4 shrink-0" color={current ? color(channelTone(channel)) : undefined} />
              {channel.name}
            </dt>
            <dd>
              <span
                className={cn("tabular-nums", tile && "text-3xl tracking-tight", current ? "font-bold" : "font-light")}
              >
                {format.amount(channel, value)}
              </span>{" "}
              <span className="font-medium text-muted">{value === null ? t.noValue : format.unit(channel)}</span>
            </dd>
            {summed && <dd className="caption">{t.inADay}</dd>}
            {tile && current && value !== null && !summed && (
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
  const amount = format.number(Math.abs(change) * format.scale(channel), format.decimals(channel));
  return (
    <dd className="flex items-center gap-1 caption">
      <Icon className="size-3.5 shrink-0" />
      {steady ? messages.today.steady : messages.today.inAnHour({ change: `${change > 0 ? "+" : "−"}${amount}` })}
    </dd>
  );
}
