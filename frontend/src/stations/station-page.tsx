"use client";

import { ChartLine } from "lucide-react";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { ConnectLink } from "@/connect/link";
import { ConsoleSensors } from "@/connect/sensors";
import { MISSING } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { DoubtfulImports } from "@/import/problems";
import { href, useUrlState } from "@/lib/url";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Age, Card, Fact, Facts, Page } from "@/ui/content";
import { Loaded } from "@/ui/feedback";
import { Link } from "@/ui/link";
import { Calibrations } from "./calibrations";
import { Exclusions } from "./exclusions";
import { StationsPage } from "./list-page";
import { ForecastSwitch, Location } from "./location";
import { Readings } from "./readings";
import { StationSettings } from "./settings";
import { Findings, Simulated, StateBadge } from "./status";
import { Wetness } from "./wetness";

type Props = { station: Schemas["StationNow"] };

export function StationPage() {
  const { messages } = useLocale();
  const id = useUrlState()[0].get("id");
  const query = useApi("/api/internal/stations/{id}/now", id ? { path: { id } } : null, { every: POLL.often });
  if (!id) return <StationsPage />;
  return (
    <Page
      title={id}
      back={{ href: "/stations/", label: messages.pages.stations }}
      note={
        query.data && (
          <>
            <StateBadge state={query.data.state} />
            {query.data.simulated && <Simulated />}
          </>
        )
      }
      actions={
        <>
          <Button asChild>
            <Link href={href("/history/", { station: id })}>
              <ChartLine />
              {messages.pages.history}
            </Link>
          </Button>
          <ConnectLink station={id} />
        </>
      }
    >
      <Loaded query={query}>
        {(station) => (
          <div className="grid gap-4 lg:grid-cols-2 lg:gap-5">
            <Health station={station} />
            {station.latest && (
              <Card title={messages.stations.lastReading} className="lg:col-span-2">
                <Readings station={station} className="sm:grid-cols-4" />
              </Card>
            )}
            <div className="min-w-0 space-y-4 lg:space-y-5">
              <DoubtfulImports station={station.id} />
              <ForWriters>
                <ConsoleSensors station={station} />
              </ForWriters>
              <Wetness station={station} />
              <Calibrations station={station} />
            </div>
            <div className="min-w-0 space-y-4 lg:space-y-5">
              <Exclusions station={station} />
              <StationSettings station={station} />
              <Location station={station} />
              <ForecastSwitch station={station} />
            </div>
            {station.state !== "imported" && <RawLines station={station} />}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Health({ station }: Props) {
  const { messages, format } = useLocale();
  const t = messages.stations;
  const { bridge, first_reading: first, last_reading: last } = station;
  return (
    <Card title={t.health} note={!station.notices.length && t.healthy} className="lg:col-span-2">
      <Findings findings={station.notices} />
      <Facts className="lg:grid-cols-6">
        <Fact name={t.lastReading}>{last ? <Age time={last} /> : MISSING}</Fact>
        <Fact name={t.firstReading}>{first ? format.date(first, station.zone) : MISSING}</Fact>
        <Fact name={t.interval}>{station.interval ? format.span(station.interval * 1000) : MISSING}</Fact>
        <Fact name={t.lines}>{format.number(station.lines)}</Fact>
        <Fact name={t.rejected}>{format.number(station.rejected)}</Fact>
        <Fact name={t.missing}>{format.number(station.missing)}</Fact>
        {bridge && (
          <>
            <Fact name={t.backlog}>{format.number(bridge.backlog)}</Fact>
            <Fact name={t.dropped}>{format.number(bridge.dropped)}</Fact>
            <Fact name={t.reconnects}>{format.number(bridge.reconnects)}</Fact>
            <Fact name={t.host}>{bridge.host ?? MISSING}</Fact>
            <Fact name={t.port}>{bridge.port ?? MISSING}</Fact>
          </>
        )}
      </Facts>
      {station.unread.length > 0 && (
        <Facts className="grid-cols-1 sm:grid-cols-1">
          <Fact name={t.unread}>{station.unread.join("; ")}</Fact>
        </Facts>
      )}
    </Card>
  );
}

function RawLines({ station: { id, zone } }: Props) {
  const { messages, format } = useLocale();
  const params = { path: { id }, query: { limit: 12 } };
  const lines = useApi("/api/internal/stations/{id}/lines", params, { every: POLL.live });
  return (
    <Card title={messages.stations.rawLines} note={messages.stations.rawLinesNote} className="lg:col-span-2">
      <Loaded query={lines}>
        {({ items }) => (
          <ol className="space-y-1.5 rounded-xl bg-well p-3 font-mono text-xs sm:text-sm">
            {items.map(({ n, time, text }) => (
              <li key={n} className="flex gap-3">
                <time dateTime={time} className="shrink-0 text-muted">
                  {format.seconds(time, zone)}
                </time>
                <span className="min-w-0 break-all">{text}</span>
              </li>
            ))}
            {!items.length && <li>{messages.common.nothingYet}</li>}
          </ol>
        )}
      </Loaded>
    </Card>
  );
}
