"use client";

import { ChartLine, ChevronLeft, ChevronRight, Download } from "lucide-react";
import { useChannels } from "@/api/channels";
import type { Schemas } from "@/api/client";
import { useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { iso, MINUTE, useNow } from "@/lib/time";
import { useUrlState } from "@/lib/url";
import { NoStations } from "@/stations/list-page";
import { Button } from "@/ui/button";
import { CARD, Disclosure, Page } from "@/ui/content";
import { Empty, Loaded, Notice } from "@/ui/feedback";
import { Choice, Input } from "@/ui/form";
import { Comparison, MAX_COMPARED } from "./comparison";
import { chosenRange, formatWallTime, PRESETS, type Range } from "./series";
import { StationPicker } from "./station-picker";

const CLOSEST_ZOOM = 10 * MINUTE;

const useStation = (id?: string) => useApi("/api/v1/stations/{id}", id ? { path: { id } } : null).data;

export function HistoryPage() {
  const { messages } = useLocale();
  const [url, setUrl] = useUrlState();
  const stations = useApi("/api/v1/stations", { query: { limit: 1 } });
  const named = [...new Set(url.get("station")?.split(",").filter(Boolean))].slice(0, MAX_COMPARED);
  const ids = named.length ? named : (stations.data?.items.map(({ id }) => id) ?? []);
  const first = useApi("/api/v1/stations/{id}", ids[0] ? { path: { id: ids[0] } } : null, { keep: true });
  return (
    <Page title={messages.pages.history}>
      <Loaded query={stations}>
        {({ total }) =>
          total ? (
            <>
              <StationPicker ids={ids} total={total} onChange={(ids) => setUrl({ station: ids.join(",") })} />
              <Loaded query={first}>{(station) => <History ids={ids} station={station} />}</Loaded>
            </>
          ) : (
            <NoStations />
          )
        }
      </Loaded>
    </Page>
  );
}

/** The first station gives the channels, the zone, and the end of a preset range. */
function History({ ids, station }: { ids: string[]; station: Schemas["Station"] }) {
  const { messages } = useLocale();
  const t = messages.history;
  const [url, setUrl] = useUrlState();
  const channels = useChannels(station.channels);
  const channel = channels.find(({ id }) => id === url.get("channel")) ?? channels[0];
  const others = [useStation(ids[1]), useStation(ids[2]), useStation(ids[3])].flatMap((each) => each ?? []);
  const { preset, ...range } = chosenRange(url, [station, ...others], useNow(MINUTE));
  const { zone } = station;
  const [from, to] = [formatWallTime(range.from, zone), formatWallTime(range.to, zone)];
  const length = range.to - range.from;
  const show = (from: number, to: number) =>
    setUrl({ range: null, from: formatWallTime(from, zone), to: formatWallTime(to, zone) }, { undoable: true });
  const shift = (by: number) => show(range.from + by, range.to + by);
  if (!channel) return <Empty icon={ChartLine} title={messages.common.nothingYet} />;

  return (
    <>
      <div className="flex flex-wrap justify-between gap-x-6 gap-y-3">
        <Choice
          label={t.channel}
          options={channels.map(({ id }) => id)}
          name={(id) => channels.find((each) => each.id === id)?.name}
          value={channel.id}
          onChange={(channel) => setUrl({ channel })}
        />
        <Choice
          label={t.range}
          options={PRESETS}
          name={(each) => t.presets[each]}
          value={preset}
          onChange={(range) => setUrl({ range, from: null, to: null }, { undoable: true })}
        />
      </div>
      {length <= 0 ? (
        <Notice tone="error" role="alert">
          {t.reversed}
        </Notice>
      ) : (
        <Comparison
          ids={ids}
          channel={channel}
          range={range}
          zone={zone}
          onZoom={({ from, to }) => show(from, Math.max(to, from + CLOSEST_ZOOM))}
          action={
            <div className="flex gap-2">
              <Button size="icon" aria-label={t.earlier} onClick={() => shift(-length)}>
                <ChevronLeft />
              </Button>
              <Button size="icon" aria-label={t.later} disabled={!!preset} onClick={() => shift(length)}>
                <ChevronRight />
              </Button>
            </div>
          }
        />
      )}
      <div className={cn(CARD, "flex flex-wrap items-start justify-between gap-x-6 gap-y-2 p-4 sm:p-5")}>
        <Disclosure title={t.custom}>
          <form
            key={preset ?? from + to}
            className="flex flex-wrap items-end gap-3 pb-2"
            onSubmit={(event) => {
              event.preventDefault();
              const data = new FormData(event.currentTarget);
              setUrl({ range: null, from: String(data.get("from")), to: String(data.get("to")) }, { undoable: true });
            }}
          >
            <Input label={t.from} name="from" type="datetime-local" defaultValue={from} required />
            <Input label={t.to} name="to" type="datetime-local" defaultValue={to} required />
            <Button type="submit">{t.show}</Button>
          </form>
        </Disclosure>
        <div hidden={length <= 0} className="flex flex-wrap gap-2">
          {(["readings", "hourly"] as const).map((table) => (
            <Button key={table} asChild size="small">
              <a href={csv(table, ids, range)} download>
                <Download />
                {t.downloads[table]}
              </a>
            </Button>
          ))}
        </div>
      </div>
    </>
  );
}

function csv(table: string, ids: string[], { from, to }: Range) {
  const query = new URLSearchParams([...ids.map((id) => ["station", id]), ["from", iso(from)], ["to", iso(to)]]);
  return `/api/v1/export/${table}?${query}`;
}
