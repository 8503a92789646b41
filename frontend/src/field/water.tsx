/** When to irrigate. It has a level of its own, which is no part of the field's. */

import { Droplets } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { useApi } from "@/api/hooks";
import { WaterChart } from "@/charts";
import { Legend, LegendItem, LineSample, Swatch } from "@/charts/parts";
import { DEPTH } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { href } from "@/lib/url";
import { ForWriters } from "@/shell/session";
import { Card, Fact, Facts } from "@/ui/content";
import { DialogButton } from "@/ui/dialog";
import { Loaded, Notice, withCommands } from "@/ui/feedback";
import { Choice } from "@/ui/form";
import { LEVEL_TEXT, LevelShape } from "@/ui/level";
import { Link } from "@/ui/link";
import { FieldDialog } from "./field-dialog";
import { AddRecord } from "./record-dialog";

type Props = { field: Schemas["Field"] };

const RANGES = ["month", "season"] as const;
const MONTH = 30;

export const useWater = ({ id, soil }: Schemas["Field"]) =>
  useApi("/api/v1/fields/{id}/water", soil ? { path: { id } } : null);

/** The advice in one line, which leads to the balance behind it. */
export function WaterLine({ field }: Props) {
  const { messages } = useLocale();
  if (!field.water) return null;
  const { level, action } = field.water;
  return (
    <>
      <Link
        href={`${href("/field/", { id: field.id })}#water`}
        className="flex min-h-11 items-center gap-2.5 rounded-xl bg-well px-3 py-2 font-semibold hover:text-brand"
      >
        <Droplets role="img" aria-label={messages.water.title} className="size-5 shrink-0 text-channel-rain" />
        <span className="min-w-0 flex-1">{action}</span>
        {level !== "low" && <LevelShape level={level} className={cn("size-5", LEVEL_TEXT[level])} />}
      </Link>
      <WateredQuestion field={field} />
    </>
  );
}

function WateredQuestion({ field }: Props) {
  const { question, watered_on: date } = field.water ?? {};
  if (!question || !date) return null;
  return (
    <Notice className="text-sm" action={<AddRecord field={field} kind="irrigation" date={date} variant="primary" />}>
      {question}
    </Notice>
  );
}

export function WaterCard({ field }: Props) {
  const { messages } = useLocale();
  const t = messages.water;
  const water = useWater(field);
  const [range, setRange] = useState<(typeof RANGES)[number]>("month");
  if (!field.soil) return field.confirmed && field.status !== "ended" && <Offer field={field} />;
  return (
    <Card id="water" title={t.title} action={<AddRecord field={field} kind="irrigation" />}>
      {field.water && <Advice field={field} advice={field.water} />}
      <Loaded query={water} skeleton="h-72">
        {({ days }) => (
          <>
            <Balance days={range === "month" ? days.slice(-MONTH) : days} />
            {days.length > MONTH && (
              <Choice
                hideLabel
                label={t.range}
                options={RANGES}
                name={(each) => t.ranges[each]}
                value={range}
                onChange={setRange}
              />
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Offer({ field }: Props) {
  const t = useLocale().messages.water;
  return (
    <ForWriters>
      <Card title={t.title} note={t.offer}>
        <DialogButton size="small" dialog={(close) => <FieldDialog field={field} onClose={close} />}>
          {t.giveSoil}
        </DialogButton>
      </Card>
    </ForWriters>
  );
}

function Advice({ field, advice }: Props & { advice: Schemas["WaterAdvice"] }) {
  const { messages } = useLocale();
  const station = useApi("/api/v1/stations/{id}", { path: { id: field.station } }).data;
  return (
    <>
      <div className="space-y-1">
        <p className="flex gap-2 text-lg leading-snug font-semibold">
          <LevelShape level={advice.level} className={cn("mt-0.5 size-5", LEVEL_TEXT[advice.level])} />
          {advice.action}
        </p>
        <p>{withCommands(advice.reason)}</p>
        <p className="caption">{advice.notes.filter((note) => note !== advice.question).join(" ")}</p>
        {station?.latitude === null && (
          <Link href={`${href("/station/", { id: station.id })}#location`} className="inline-block py-2 link">
            {messages.location.give}
          </Link>
        )}
      </div>
      <WateredQuestion field={field} />
    </>
  );
}

/** The reserve against the refill line, and under it the probe, which has a scale of its own. */
export function Balance({ days }: { days: Schemas["WaterDay"][] }) {
  const { messages, format } = useLocale();
  const t = messages.water;
  if (!days.length) return null;
  const title = `${t.reserve} (${format.unit(DEPTH)})`;
  return (
    <div className="break-inside-avoid space-y-2">
      <h3 className="font-semibold">{title}</h3>
      <div className="h-52">
        <WaterChart label={title} days={days} of="reserve" />
      </div>
      <Legend>
        <LegendItem mark={<LineSample tone="ink" />}>{t.reserve}</LegendItem>
        <LegendItem mark={<LineSample tone="high" dash="6 4" />}>{t.refillLine}</LegendItem>
        <LegendItem mark={<Swatch tone="well" />}>{t.full}</LegendItem>
        <LegendItem mark={<Swatch tone="channel-rain" />}>{messages.records.kinds.rain}</LegendItem>
        <LegendItem mark={<Swatch tone="irrigation" />}>{messages.records.kinds.irrigation}</LegendItem>
        {days.some((day) => day.reserve_at_most > day.reserve) && (
          <LegendItem mark={<Swatch tone="edge" opacity={0.4} />}>{t.doubt}</LegendItem>
        )}
      </Legend>
      {days.some(({ probe }) => probe !== null) && (
        <>
          <h3 className="pt-1 font-semibold">{t.probe} (%)</h3>
          <div className="h-28">
            <WaterChart label={t.probe} days={days} of="probe" />
          </div>
          <p className="caption">{t.probeNote}</p>
        </>
      )}
    </div>
  );
}

export function WaterTotals({ totals }: { totals: Schemas["WaterTotals"] }) {
  const { messages, format } = useLocale();
  const t = messages.water;
  return (
    <>
      <Facts>
        {(["rain", "irrigation", "drained", "etc", "used", "et0"] as const).map((name) => (
          <Fact key={name} name={t.totals[name]}>
            {format.measure(DEPTH, totals[name])}
          </Fact>
        ))}
      </Facts>
      <p className="caption">
        {t.overDays({ count: totals.days })} {totals.missing_days > 0 && t.missingDays({ count: totals.missing_days })}{" "}
        {totals.rain === null && t.noRain}
      </p>
    </>
  );
}
