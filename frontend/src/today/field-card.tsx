import { ChevronRight } from "lucide-react";
import { useId } from "react";
import { useChannels, valueOf } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { Advice, useFieldSummary } from "@/field/advice";
import { LevelBanner } from "@/field/level-banner";
import { AddRecord } from "@/field/record-dialog";
import { EstimatedStage } from "@/field/stage";
import { anchorOf, TargetBadge } from "@/field/targets";
import { WaterLine } from "@/field/water";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { href } from "@/lib/url";
import { useIsCurrent } from "@/stations/readings";
import { Findings, Simulated, StateBadge } from "@/stations/status";
import { CARD, Disclosure } from "@/ui/content";
import { LEVEL_TEXT, LevelShape } from "@/ui/level";
import { Link } from "@/ui/link";
import { ReadingSource } from "./station-card";

type Props = { field: Schemas["TodayField"]; station?: Schemas["StationNow"]; brief: boolean };

/** A brief card is one of many. It folds its details away, and carries its own station's readings and problems. */
export function FieldCard({ field, station, brief }: Props) {
  const { messages } = useLocale();
  const id = useId();
  const summary = useFieldSummary(field);
  const details = (
    <div className="space-y-4">
      <Targets field={field} />
      {field.status === "growing" && (
        <div className="flex flex-wrap gap-2 empty:hidden max-sm:*:flex-1">
          <AddRecord field={field} kind="spray" />
          <AddRecord field={field} kind="count" />
        </div>
      )}
      {!field.as_of && <Conditions pests={field.conditions} />}
    </div>
  );
  return (
    <article aria-labelledby={id} className={cn(CARD, "@container")}>
      <LevelBanner field={field} station={station} small={brief} />
      <div className="space-y-3 p-4 sm:p-5">
        <div className="relative flex items-center gap-2">
          <div className="min-w-0 flex-1">
            <h2 id={id} className="text-xl font-bold tracking-tight text-brand">
              <Link href={href("/field/", { id: field.id })} className="after:absolute after:inset-0">
                {field.name}
              </Link>
            </h2>
            <p className="flex flex-wrap items-center gap-x-2 gap-y-1 caption">
              {summary}
              {station?.simulated && <Simulated />}
            </p>
          </div>
          <ChevronRight className="size-5 shrink-0 text-brand" />
        </div>
        <Advice field={field} />
        {field.targets[0]?.basis === "stage" && <EstimatedStage field={field} />}
        <WaterLine field={field} />
        {brief && station && <StationLine station={station} />}
        {brief && field.targets.length > 0 ? (
          <div className="-mb-2">
            <Disclosure title={messages.today.eachPest}>{details}</Disclosure>
          </div>
        ) : (
          details
        )}
      </div>
    </article>
  );
}

/** The first one's headline is the field's own. The others say theirs only when there is something to heed. */
function Targets({ field }: { field: Schemas["Field"] }) {
  const { messages } = useLocale();
  if (!field.targets.length) return null;
  return (
    <ul aria-label={messages.today.eachPest} className="divide-y border-y">
      {field.targets.map((target, index) => (
        <li key={target.id}>
          <Link
            href={`${href("/field/", { id: field.id })}#${anchorOf(target)}`}
            className="flex min-h-12 items-center gap-3 py-2 hover:text-brand"
          >
            <span className="min-w-0 flex-1">
              <span className="block font-medium">{target.name}</span>
              {index > 0 && (target.level === "high" || target.level === "moderate") && (
                <span className="caption">{target.headline}</span>
              )}
            </span>
            <TargetBadge target={target} />
          </Link>
        </li>
      ))}
    </ul>
  );
}

function StationLine({ station }: { station: Schemas["StationNow"] }) {
  const { format } = useLocale();
  const current = useIsCurrent(station);
  const air = useChannels((["temperature", "humidity"] as const).filter((id) => station.channels.includes(id)));
  const { latest } = station;
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1 text-sm">
        <p className="min-w-0 text-muted">
          <ReadingSource station={station} />
        </p>
        {current && latest ? (
          <p className="font-semibold tabular-nums">
            {air.map((channel) => format.measure(channel, valueOf(latest, channel.id))).join(" · ")}
          </p>
        ) : (
          <StateBadge state={station.state} />
        )}
      </div>
      <Findings findings={station.notices.filter(({ severity }) => severity === "warning")} />
    </>
  );
}

/** Drawn more quietly than the models, as it is a rule of thumb and no part of the field's level. */
function Conditions({ pests }: { pests: Schemas["PestNow"][] }) {
  const { messages } = useLocale();
  if (!pests.length) return null;
  return (
    <div className="-mb-2 border-t pt-3">
      <h3 className="font-semibold">{messages.today.conditions}</h3>
      <p className="caption">{messages.today.conditionsNote}</p>
      <ul className="mt-2 grid gap-x-5 gap-y-2 @lg:grid-cols-3">
        {pests.map(({ id, name, level, score }) => (
          <li key={id} className="space-y-1 text-sm">
            <div className="flex justify-between gap-x-2 @lg:flex-col">
              <span>{name}</span>
              <span className={cn("flex items-center gap-1 font-semibold", LEVEL_TEXT[level])}>
                <LevelShape level={level} className="size-4" />
                {messages.levels.name[level]}
              </span>
            </div>
            <div
              aria-hidden
              className={cn("h-1.5 rounded-full", score === null ? "hatched" : "bg-well", LEVEL_TEXT[level])}
            >
              <div className="h-full rounded-full bg-current" style={{ width: `${score ?? 0}%` }} />
            </div>
          </li>
        ))}
      </ul>
      <Disclosure title={messages.today.why}>
        <div className="space-y-1 caption">
          {pests.map(({ id, name, reason }) => (
            <p key={id}>
              <b>{name}:</b> {reason}
            </p>
          ))}
          <p>
            {messages.field.source}: {[...new Set(pests.map(({ source }) => source))].join("; ")}
          </p>
        </div>
      </Disclosure>
    </div>
  );
}
