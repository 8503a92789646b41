import { CloudRain, CloudSun, Moon, Sun } from "lucide-react";
import { useChannels } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { Legend, LegendItem } from "@/charts/parts";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { href } from "@/lib/url";
import { Age, Card, Disclosure, Fact, Facts } from "@/ui/content";
import { Loaded, Notice } from "@/ui/feedback";
import { LEVEL_TEXT, LevelBadge, LevelShape } from "@/ui/level";
import { Link } from "@/ui/link";

/** A field that is out of season, or has only imported data, has no outlook or forecast. */
export function useAhead({ id, status, as_of }: Schemas["Field"]) {
  return useApi("/api/v1/fields/{id}/ahead", status === "growing" && !as_of ? { path: { id } } : null, {
    every: POLL.rarely,
  });
}

/** On the field's page, a forecast that is off says how to switch it on, and the dry hours stand beside the advice. */
export function Ahead({ field, onFieldPage }: { field: Schemas["Field"]; onFieldPage?: boolean }) {
  const query = useAhead(field);
  if (!query.isLoading && !query.data && !query.error) return null;
  return (
    <Loaded query={query}>
      {({ outlook, effect, forecast }) => (
        <>
          <Outlook outlook={outlook} effect={effect} />
          {(onFieldPage || forecast.state !== "off") && <Forecast {...{ field, forecast, onFieldPage }} />}
        </>
      )}
    </Loaded>
  );
}

/** The last dry hours before the next infection period that no spray covers. */
export function DryHours({ field }: { field: Schemas["Field"] }) {
  const forecast = useAhead(field).data?.forecast;
  if (!forecast?.dry_hours) return null;
  return (
    <div className="flex gap-2.5 rounded-xl border border-dashed border-forecast bg-forecast-soft p-3">
      <Sun className="mt-0.5 size-5 shrink-0 text-forecast" />
      <div className="min-w-0 space-y-1">
        <p className="font-medium">{forecast.dry_hours.summary}</p>
        <Credit credit={forecast.credit} />
      </div>
    </div>
  );
}

const WET = "bg-channel-humidity";
const DRY = "border border-edge bg-card";

type OutlookProps = { outlook: Schemas["Outlook"]; effect: Schemas["OutlookEffect"] | null };

function Outlook({ outlook: { probability, summary, grounds, record }, effect }: OutlookProps) {
  const { messages, format } = useLocale();
  const t = messages.ahead;
  return (
    <Card title={t.tonight} action={<Moon className="mt-1 size-5 text-muted" />} className="space-y-2">
      {probability !== null && (
        <p>
          <span className="text-3xl font-bold tracking-tight">{format.percent(probability)}</span>{" "}
          <span className="font-semibold">{t.chance}</span>
        </p>
      )}
      <p className="text-muted">{summary}</p>
      {effect && effect.if_wet === effect.if_dry && <p className="font-medium">{effect.summary}</p>}
      {effect && effect.if_wet !== effect.if_dry && (
        <Facts className="sm:grid-cols-2">
          <Fact name={t.ifWet}>
            <LevelBadge level={effect.if_wet} />
          </Fact>
          <Fact name={t.ifDry}>
            <LevelBadge level={effect.if_dry} />
          </Fact>
        </Facts>
      )}
      {record && record.nights > 0 && (
        <div className="-mb-2">
          <Disclosure title={t.record}>
            <div className="space-y-3 pb-2">
              <p>{record.summary}</p>
              <Nights nights={record.recent} />
              {grounds && <p className="caption">{grounds}</p>}
            </div>
          </Disclosure>
        </div>
      )}
    </Card>
  );
}

/** Each bar is as tall as the chance given, and filled if the night was wet. A good record has its tall bars filled. */
function Nights({ nights }: { nights: Schemas["OutlookNight"][] }) {
  const { messages, format } = useLocale();
  const t = messages.ahead;
  if (!nights.length) return null;
  return (
    <>
      <div>
        <ol className="flex h-20 items-end gap-0.5 border-y border-b-edge">
          {nights.map(({ date, probability, wet }) => {
            const label = `${format.day(date)}: ${format.percent(probability)}, ${wet ? t.wasWet : t.wasDry}`;
            return (
              <li
                key={date}
                title={label}
                aria-label={label}
                style={{ height: `${probability * 100}%` }}
                className={cn("min-h-1 flex-1 rounded-t-sm", wet ? WET : DRY)}
              />
            );
          })}
        </ol>
        <p className="flex justify-between caption">
          <span>{format.day(nights[0]!.date)}</span>
          <span>{format.day(nights.at(-1)!.date)}</span>
        </p>
      </div>
      <Legend>
        <LegendItem mark={<span className={cn("size-3.5 rounded-sm", WET)} />}>{t.wasWet}</LegendItem>
        <LegendItem mark={<span className={cn("size-3.5 rounded-sm", DRY)} />}>{t.wasDry}</LegendItem>
        <LegendItem mark={null}>{t.height}</LegendItem>
      </Legend>
    </>
  );
}

type ForecastProps = { field: Schemas["Field"]; forecast: Schemas["Forecast"]; onFieldPage?: boolean };

/** Violet and dashed, and with no level filled in, so that it is not taken for what was measured. */
function Forecast({ field, forecast, onFieldPage }: ForecastProps) {
  const { state, summary, days, fetched, problem, credit, dry_hours } = forecast;
  const { messages, format } = useLocale();
  const t = messages.ahead;
  const [rainChannel] = useChannels(["rain"]);
  const note = state === "ready" && fetched && (
    <>
      {t.fetched} <Age time={fetched} />
    </>
  );
  return (
    <Card
      title={t.forecast}
      note={note}
      action={<CloudSun className="mt-1 size-5 text-forecast" />}
      className="@container space-y-3 border-dashed border-forecast"
    >
      {days.length > 0 && (
        <ol className="grid grid-cols-3 gap-1.5 @lg:auto-cols-fr @lg:grid-flow-col @lg:grid-cols-none">
          {days.map(({ date, level, rain }) => (
            <li
              key={date}
              className="flex min-w-0 flex-col items-center gap-0.5 rounded-xl border border-dashed border-forecast bg-forecast-soft px-1 py-2 text-center"
            >
              <span className="text-sm font-semibold text-forecast">
                {format.weekday(date)} {Number(date.slice(8))}
              </span>
              <LevelShape level={level} className={cn("size-6", LEVEL_TEXT[level])} />
              <span className={cn("max-w-full text-xs font-semibold", LEVEL_TEXT[level])}>
                {messages.levels.name[level]}
              </span>
              {rain !== null && rainChannel && (
                <span className="flex items-center gap-1 text-xs text-forecast">
                  <CloudRain role="img" aria-label={rainChannel.name} className="size-3.5 shrink-0" />
                  {format.measure(rainChannel, rain)}
                </span>
              )}
            </li>
          ))}
        </ol>
      )}
      {!onFieldPage && dry_hours && <p className="font-medium">{dry_hours.summary}</p>}
      <p className="caption">{summary}</p>
      {problem && <Notice tone="warning">{problem}</Notice>}
      {state === "off" && (
        <Link href={href("/station/", { id: field.station })} className="inline-block py-2 text-sm link">
          {t.turnOn}
        </Link>
      )}
      {days.length > 0 && (
        <div className="-mt-2">
          <Disclosure title={messages.today.why}>
            <div className="space-y-1.5 pb-3 text-sm">
              {days.map(({ date, headline, reason }) => (
                <p key={date}>
                  <b>{format.day(date)}.</b> {headline}{" "}
                  {reason !== headline && <span className="text-muted">{reason}</span>}
                </p>
              ))}
            </div>
          </Disclosure>
          <Credit credit={credit} />
        </div>
      )}
    </Card>
  );
}

/** The service's licence asks for this wherever its data is shown. */
export function Credit({ credit }: { credit: Schemas["ForecastCredit"] }) {
  return (
    <p className="caption *:underline *:underline-offset-4">
      <a href={credit.url} rel="noreferrer">
        {credit.text}
      </a>{" "}
      ·{" "}
      <a href={credit.licence_url} rel="noreferrer" className="whitespace-nowrap">
        CC BY 4.0
      </a>
    </p>
  );
}
