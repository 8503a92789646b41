"use client";

import { ChevronRight, RadioTower, SearchX } from "lucide-react";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { ConnectLink } from "@/connect/link";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { href, useUrlState } from "@/lib/url";
import { Age, CARD, Page } from "@/ui/content";
import { Empty, Loaded } from "@/ui/feedback";
import { Search } from "@/ui/form";
import { Link } from "@/ui/link";
import { pageNumber, Pager } from "@/ui/pager";
import { Findings, Simulated, StateBadge } from "./status";

const PAGE_SIZE = 24;

export function StationsPage() {
  const { messages } = useLocale();
  const [url, setUrl] = useUrlState();
  const q = url.get("q") ?? "";
  const page = pageNumber(url.get("page"));
  const query = { q, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE, order: "worst" } as const;
  const stations = useApi("/api/v1/stations", { query }, { every: POLL.often, keep: true });

  return (
    <Page title={messages.pages.stations} actions={<ConnectLink />}>
      <Search label={messages.stations.search} value={q} onChange={(q) => setUrl({ q, page: null })} />
      <Loaded query={stations}>
        {({ items, total }) => (
          <>
            {total === 0 && (q ? <Empty icon={SearchX} title={messages.common.noMatch} /> : <NoStations />)}
            <ul className="grid gap-3 md:grid-cols-2">
              {items.map((station) => (
                <Row key={station.id} station={station} />
              ))}
            </ul>
            <Pager page={page} size={PAGE_SIZE} total={total} onChange={(page) => setUrl({ page: String(page) })} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function NoStations() {
  const { messages } = useLocale();
  return (
    <Empty icon={RadioTower} title={messages.stations.none}>
      <p>{messages.stations.noneNote}</p>
      <Link href="/" className="link">
        {messages.stations.getStarted}
      </Link>
    </Empty>
  );
}

function Row({ station }: { station: Schemas["Station"] }) {
  const { messages, format } = useLocale();
  const backlog = station.bridge?.backlog;
  return (
    <li className={cn(CARD, "relative space-y-2 p-4 hover:border-edge")}>
      <div className="flex items-start gap-2">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-2">
          <h2 className="min-w-0 text-lg font-semibold">
            <Link href={href("/station/", { id: station.id })} className="after:absolute after:inset-0">
              {station.id}
            </Link>
          </h2>
          <StateBadge state={station.state} />
          {station.simulated && <Simulated />}
        </div>
        <ChevronRight className="mt-1 size-5 shrink-0 text-muted" />
      </div>
      {station.last_reading && (
        <p className="text-muted">
          {messages.stations.lastReading}: <Age time={station.last_reading} />
          {!!backlog && ` · ${messages.stations.backlog}: ${format.number(backlog)}`}
        </p>
      )}
      <Findings findings={station.notices.filter(({ severity }) => severity === "warning").slice(0, 2)} />
    </li>
  );
}
