import { useChannels, valueOf } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { TimeChart } from "@/charts";
import { channelTone, Legend, LegendItem, LineSample, Swatch } from "@/charts/parts";
import { MISSING } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { HOUR } from "@/lib/time";
import { ICONS } from "@/stations/readings";
import { Disclosure, Table } from "@/ui/content";

type Day = Pick<Schemas["DayDetail"], "from" | "to" | "hours" | "wet_rh">;

/** The hours behind one day of a model, as charts and as a table. */
export function Hours({ day, zone, wetness }: { day: Day; zone: string; wetness: boolean }) {
  const { messages, format } = useLocale();
  const t = messages.field;
  const all = useChannels(["humidity", "rain", "leaf_wetness", "temperature"]);
  const measured = all.filter(({ id }) => day.hours.some((hour) => valueOf(hour, id) !== null));
  if (!day.from || !day.to) return null;
  if (!measured.length) {
    return (
      <p className="rounded-xl border border-dashed border-edge hatched p-6 text-center font-semibold">{t.noHours}</p>
    );
  }
  const hours = day.hours.map((hour) => ({ ...hour, start: Date.parse(hour.time) }));
  const shaded = hours.filter(({ wet }) => wet).map(({ start }) => ({ from: start, to: start + HOUR }));
  const range = { from: Date.parse(day.from), to: Date.parse(day.to) };
  const rained = hours.some(({ rain }) => rain);
  const charted = measured.filter(({ id }) => id === "temperature" || (wetness && (id !== "rain" || rained)));
  const columns = [messages.history.presets.hour, t.leaves, ...measured.map(({ name }) => name)];

  return (
    <div className="space-y-2">
      {wetness && <WhyWet spells={wetSpells(day.hours)} zone={zone} />}
      {charted.map((channel) => {
        const name = format.title(channel);
        // A bar spans its hour, and a line passes through the middle of it.
        const shift = channel.summary === "sum" ? 0 : HOUR / 2;
        const points = hours.map((hour) => ({ time: hour.start + shift, mean: valueOf(hour, channel.id) }));
        return (
          <div key={channel.id}>
            <h3 className="text-sm font-semibold">{name}</h3>
            <div className="h-36">
              <TimeChart
                label={name}
                {...{ channel, zone, ...range }}
                shaded={wetness ? shaded : []}
                limit={channel.id === "humidity" ? day.wet_rh : undefined}
                traces={[{ name, tone: channelTone(channel), step: HOUR, points }]}
              />
            </div>
          </div>
        );
      })}
      {wetness && (
        <Legend>
          <LegendItem mark={<Swatch tone="wet" />}>{t.wetHours}</LegendItem>
          <LegendItem mark={<LineSample tone="ink" dash="4 4" />}>
            {t.wetFrom({ humidity: format.percent(day.wet_rh / 100) })}
          </LegendItem>
          <LegendItem mark={null}>{t.noonToNoon}</LegendItem>
        </Legend>
      )}
      <Disclosure title={t.hourByHour}>
        <Table label={t.hourByHour} columns={columns}>
          {hours.map(({ start, wet, wet_from, filled, ...values }) => (
            <tr key={start} className={wet ? "bg-wet" : undefined}>
              <th scope="row" className="pl-1 font-medium">
                {format.clock(start, zone)}
              </th>
              <td>
                {wet === null ? MISSING : wet ? t.wet : t.dry}
                {filled && ` (${t.filled})`}
                {wet_from && (wet || wet_from === "sensor") && <p className="text-xs">{t.causes[wet_from]}</p>}
              </td>
              {measured.map((channel) => (
                <td key={channel.id}>{format.measure(channel, valueOf(values, channel.id))}</td>
              ))}
            </tr>
          ))}
        </Table>
      </Disclosure>
    </div>
  );
}

type Cause = NonNullable<Day["hours"][number]["wet_from"]>;
type Spell = { from: number; to: number; cause: Cause };

const CAUSE_ICONS = { sensor: ICONS.leaf_wetness!, rain: ICONS.rain!, humidity: ICONS.humidity! };

/** Runs of hours that were wet for the same reason. */
function wetSpells(hours: Day["hours"]) {
  const spells: Spell[] = [];
  for (const { time, wet, wet_from } of hours) {
    if (!wet) continue;
    const [from, cause, last] = [Date.parse(time), wet_from ?? "humidity", spells.at(-1)];
    if (last?.to === from && last.cause === cause) last.to += HOUR;
    else spells.push({ from, to: from + HOUR, cause });
  }
  return spells;
}

function WhyWet({ spells, zone }: { spells: Spell[]; zone: string }) {
  const { messages, format } = useLocale();
  const t = messages.field;
  if (!spells.length) return null;
  return (
    <div className="space-y-1 pb-2 text-sm">
      <h3 className="font-semibold">{t.whyWet}</h3>
      <ul aria-label={t.whyWet} className="space-y-1">
        {spells.map(({ from, to, cause }) => {
          const Icon = CAUSE_ICONS[cause];
          return (
            <li key={from} className="flex items-center gap-2">
              <Icon className="size-4 shrink-0 text-muted" />
              <span className="shrink-0 tabular-nums">{`${format.clock(from, zone)}–${format.clock(to, zone)}`}</span>{" "}
              <b className="font-semibold">{t.causes[cause]}</b>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
