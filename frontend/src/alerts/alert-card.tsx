import { AlarmClock, Check, CloudSun, TriangleAlert } from "lucide-react";
import { useId, useRef } from "react";
import { api, type Schemas } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { HOUR, MINUTE, useNow } from "@/lib/time";
import { ForWriters, useSession } from "@/shell/session";
import { Simulated } from "@/stations/status";
import { Button } from "@/ui/button";
import { Badge, CARD } from "@/ui/content";
import { Dialog, DialogButton } from "@/ui/dialog";
import { ErrorNotice } from "@/ui/feedback";
import { LevelBadge } from "@/ui/level";
import { Link } from "@/ui/link";

const SNOOZE_HOURS = [4, 24, 72];

type Props = { alert: Schemas["Alert"] };

export function AlertCard({ alert }: Props) {
  const { messages, format } = useLocale();
  const t = messages.alerts;
  const id = useId();
  const mutation = useMutation();
  const station = useApi(
    "/api/v1/stations/{id}",
    alert.station && !alert.closed ? { path: { id: alert.station } } : null,
  ).data;
  const hubZone = useSession()?.zone;
  const when = (time: string) => format.dayAndClock(time, station?.zone ?? hubZone ?? "UTC");
  const now = useNow(MINUTE);
  const snoozed = alert.snoozed_until && Date.parse(alert.snoozed_until) > now ? alert.snoozed_until : null;
  const path = { id: alert.id };
  // The button that was pressed goes away, so the focus moves to its card.
  const card = useRef<HTMLElement>(null);
  const keepFocus = () => card.current?.focus({ preventScroll: true });
  const acknowledge = () =>
    mutation.send((query) => api.POST("/api/v1/alerts/{id}/acknowledge", { params: { path, query } }), keepFocus);
  const snooze = (hours: number, then?: () => void) =>
    mutation.send(
      (query) => api.POST("/api/v1/alerts/{id}/snooze", { params: { path, query }, body: { hours } }),
      then,
    );

  const dialog = (close: () => void) => (
    <Dialog title={t.snooze} note={t.snoozeNote} onClose={close}>
      <ErrorNotice error={mutation.error} />
      <div className="grid gap-2">
        {SNOOZE_HOURS.map((hours) => (
          <Button key={hours} disabled={mutation.busy} onClick={() => snooze(hours, close).then(keepFocus)}>
            {format.span(hours * HOUR)}
          </Button>
        ))}
      </div>
    </Dialog>
  );

  return (
    <article
      ref={card}
      tabIndex={-1}
      aria-labelledby={id}
      className={cn(CARD, "space-y-3 p-4 sm:p-5", alert.kind === "forecast" && "border-dashed border-forecast")}
    >
      <div className="flex flex-wrap items-center gap-2">
        {alert.closed ? (
          <Badge>{(alert.cleared ? t.cleared : t.closed)({ time: when(alert.closed) })}</Badge>
        ) : (
          <Kind alert={alert} />
        )}
        {station?.simulated && <Simulated />}
      </div>
      <h2 id={id} className="text-lg leading-snug font-semibold">
        <Link href={alert.page} className="link font-semibold decoration-1">
          {alert.title}
        </Link>
      </h2>
      <div className="space-y-1 *:not-first:text-muted">
        {alert.lines.map((line, index) => (
          <p key={index}>{line}</p>
        ))}
      </div>
      <p className="caption">{t.since({ time: when(alert.since) })}</p>
      <ErrorNotice error={mutation.error} />
      {!alert.closed && (
        <div className="flex flex-wrap items-center gap-2 empty:hidden">
          {alert.acknowledged && (
            <Badge tone="info">
              <Check />
              {t.acknowledged({ time: when(alert.acknowledged) })}
            </Badge>
          )}
          {snoozed && (
            <Badge tone="info">
              <AlarmClock />
              {t.snoozedUntil({ time: when(snoozed) })}
            </Badge>
          )}
          <ForWriters>
            {!alert.acknowledged && (
              <Button variant="primary" size="small" disabled={mutation.busy} onClick={acknowledge}>
                <Check />
                {t.acknowledge}
              </Button>
            )}
            {snoozed ? (
              <Button size="small" disabled={mutation.busy} onClick={() => snooze(0, keepFocus)}>
                {t.endSnooze}
              </Button>
            ) : (
              <DialogButton size="small" dialog={dialog}>
                <AlarmClock />
                {t.snooze}
              </DialogButton>
            )}
          </ForWriters>
        </div>
      )}
    </article>
  );
}

/** Only an alert about pests has a level to show. The others are things to check. */
function Kind({ alert: { kind, level } }: Props) {
  const { messages } = useLocale();
  if (kind === "risk" || kind === "scouting") return <LevelBadge level={level} />;
  const { alerts, ahead, common, settings } = messages;
  const names = { ...alerts.kinds, forecast: ahead.forecast, silent: common.station, hub: settings.hub };
  return (
    <Badge tone={kind === "forecast" ? "forecast" : "warning"}>
      {kind === "forecast" ? <CloudSun /> : <TriangleAlert />}
      {names[kind]}
    </Badge>
  );
}
