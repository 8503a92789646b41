import { ChevronLeft, ChevronRight } from "lucide-react";
import { useChannels, valueOf } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { useApi } from "@/api/hooks";
import { TimeChart } from "@/charts";
import { channelTone, Legend, LegendItem, LineSample, Swatch } from "@/charts/parts";
import { MISSING } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { HOUR } from "@/lib/time";
import { Button } from "@/ui/button";
import { Badge, Disclosure, Fact, Facts, Table } from "@/ui/content";
import { Dialog } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { LevelBadge } from "@/ui/level";

type Props = {
  field: Schemas["Field"];
  model: Schemas["ModelSeason"];
  date: string;
  onMove: (date: string) => void;
  onClose: () => void;
};

export function DayDialog({ field, model, date, onMove, onClose }: Props) {
  const { messages, format } = useLocale();
  const t = messages.field;
  const path = { id: field.id, model: model.id, date };
  const detail = useApi("/api/internal/fields/{id}/models/{model}/days/{date}", { path });
  const before = model.days.findLast((day) => day.date < date);
  const after = model.days.find((day) => day.date > date);
  return (
    <Dialog wide title={`${format.weekday(date)} ${format.date(date)}`} note={model.title} onClose={onClose}>
      <Loaded query={detail} skeleton="h-[34rem]">
        {({ verdict, reason, notes, ...day }) => (
          <>
            {verdict && (
              <div className="space-y-2">
                <div className="flex flex-wrap gap-2">
                  <LevelBadge level={verdict.level} />
                  {verdict.provisional && <Badge>{t.inProgress}</Badge>}
                </div>
                <p>{reason}</p>
                <p className="caption">{notes.join(" ")}</p>
                <Facts className="grid-cols-3">
                  <Fact name={t.dayValue}>{format.number(verdict.value, 2)}</Fact>
                  <Fact name={t.runningTotal}>
                    {verdict.at_least
                      ? t.atLeast({ total: format.number(verdict.total, 2) })
                      : format.number(verdict.total, 2)}
                  </Fact>
                  {model.wetness && (
                    <Fact name={t.wetHours}>
                      {day.hours.some(({ wet }) => wet !== null) ? day.hours.filter(({ wet }) => wet).length : MISSING}
                    </Fact>
                  )}
                </Facts>
              </div>
            )}
            <Hours day={day} zone={field.zone} wetness={model.wetness} />
          </>
        )}
      </Loaded>
      <div className="flex justify-between gap-2">
        <Button size="small" disabled={!before} onClick={() => before && onMove(before.date)}>
          <ChevronLeft />
          {t.dayBefore}
        </Button>
        <Button size="small" disabled={!after} onClick={() => after && onMove(after.date)}>
          {t.dayAfter}
          <ChevronRight />
        </Button>
      </div>
    </Dialog>
  );
}

type Day = Pick<Schemas["DayDetail"], "from" | "to" | "hours" | "wet_rh">;

function Hours({ day, zone, wetness }: { day: Day; zone: string; wetness: boolean }) {
  const { messages, format } = useLocale();
  const t = messages.field;
  const air = useChannels(["temperature", "humidity"]);
  if (!day.from || !day.to) return null;
  if (day.hours.every(({ temperature, humidity }) => temperature === null && humidity === null)) {
    return (
      <p className="rounded-xl border border-dashed border-edge hatched p-6 text-center font-semibold">{t.noHours}</p>
    );
  }
  const hours = day.hours.map((hour) => ({ ...hour, start: Date.parse(hour.time) }));
  const shaded = hours.filter(({ wet }) => wet).map(({ start }) => ({ from: start, to: start + HOUR }));
  const range = { from: Date.parse(day.from), to: Date.parse(day.to) };
  const channels = air.filter(({ id }) => wetness || id === "temperature").toReversed();
  const columns = [messages.history.presets.hour, ...air.map(({ name }) => name), t.leaves];

  return (
    <div className="space-y-2">
      {channels.map((channel) => {
        const name = format.title(channel);
        const points = hours.map((hour) => ({ time: hour.start + HOUR / 2, mean: valueOf(hour, channel.id) }));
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
          {hours.map(({ start, wet, filled, ...values }) => (
            <tr key={start} className={wet ? "bg-wet" : undefined}>
              <th scope="row" className="pl-1 font-medium">
                {format.clock(start, zone)}
              </th>
              {air.map((channel) => (
                <td key={channel.id}>{format.measure(channel, valueOf(values, channel.id))}</td>
              ))}
              <td>
                {wet === null ? MISSING : wet ? t.wet : t.dry}
                {filled && ` (${t.filled})`}
              </td>
            </tr>
          ))}
        </Table>
      </Disclosure>
    </div>
  );
}
