import { CalendarOff, CirclePause, ClockAlert, FileClock, TriangleAlert, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { useNow } from "@/lib/time";
import { href } from "@/lib/url";
import { useLevelsStopped } from "@/shell/stopped-jobs";
import { Badge } from "@/ui/content";
import { LEVEL_FILL, LevelShape } from "@/ui/level";
import { Link } from "@/ui/link";

type Props = { field: Schemas["Field"]; station?: Pick<Schemas["Station"], "state" | "last_reading" | "notices"> };

function useDoubts({ field: { level, as_of }, station }: Props) {
  const watching = level && !as_of ? station : undefined;
  return {
    isStopped: useLevelsStopped() && !!level,
    silentSince: watching?.state === "silent" ? watching.last_reading : null,
    hasWarning: watching?.notices.some(({ severity }) => severity === "warning"),
  };
}

/** The field's level, large enough to read at arm's length, with whatever undermines it. */
export function LevelBanner({ field, station, small }: Props & { small?: boolean }) {
  const { messages } = useLocale();
  const { level } = field;
  const icon = small ? "size-7" : "size-10";
  const { isStopped, silentSince } = useDoubts({ field, station });
  // A warning stands whatever has happened since, but green is kept for a level that is being watched.
  const isGrey = !level || (level === "low" && (isStopped || silentSince));
  return (
    <div
      className={cn(
        "-mx-px -mt-px flex flex-wrap items-center gap-x-3 gap-y-2 rounded-t-2xl border px-4 sm:px-5",
        small ? "py-2.5" : "py-4",
        isGrey ? "bg-well text-muted" : LEVEL_FILL[level],
      )}
    >
      {level ? <LevelShape level={level} className={icon} /> : <CalendarOff className={icon} />}
      <p
        data-level={level}
        className={cn("flex-auto font-bold tracking-tight", small ? "text-xl" : "text-2xl sm:text-3xl")}
      >
        {level ? messages.levels.risk[level] : messages.levels.outOfSeason}
      </p>
      <Doubts field={field} station={station} />
    </div>
  );
}

/** What undermines the field's levels, for a card that shows some of them away from the banner. */
export function FieldDoubts({ field }: Pick<Props, "field">) {
  const station = useApi("/api/v1/stations/{id}", { path: { id: field.station } }, { every: POLL.often }).data;
  return (
    <div className="flex flex-wrap items-center gap-2 empty:hidden">
      <Doubts field={field} station={station} />
    </div>
  );
}

function Doubts({ field, station }: Props) {
  const { messages, format } = useLocale();
  const t = messages.field;
  const { isStopped, silentSince, hasWarning } = useDoubts({ field, station });
  return (
    <>
      {field.as_of && (
        <Badge className="bg-card text-ink">
          <FileClock />
          {t.asOf({ date: format.date(field.as_of) })}
        </Badge>
      )}
      {field.stale && (
        <Badge tone="strong">
          <ClockAlert />
          {t.stale}
        </Badge>
      )}
      {isStopped && (
        <Badge tone="strong">
          <CirclePause />
          {t.notUpdated}
        </Badge>
      )}
      {(silentSince || hasWarning) && (
        <StationLink id={field.station}>
          {silentSince ? <Unplug /> : <TriangleAlert />}
          {silentSince ? <Silence since={silentSince} /> : t.checkStation}
        </StationLink>
      )}
    </>
  );
}

function StationLink({ id, children }: { id: string; children: ReactNode }) {
  return (
    <Link href={href("/station/", { id })} className="-my-2.5 flex min-h-11 items-center">
      <Badge tone="strong" className="shrink underline underline-offset-2 print:no-underline">
        {children}
      </Badge>
    </Link>
  );
}

function Silence({ since }: { since: string }) {
  const { messages, format } = useLocale();
  return messages.field.silent({ span: format.span(useNow() - Date.parse(since)) });
}
