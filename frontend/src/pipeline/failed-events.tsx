import { api } from "@/api/client";
import { type Mutation, POLL, useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Confirm } from "@/ui/dialog";
import { Extra } from "./extra";

/** The events that come back with each run of a job that fails, and the way to be rid of one. */
export function FailedEvents({ job, zone }: { job: string; zone: string }) {
  const { messages, format } = useLocale();
  const t = messages.pipeline;
  const path = { name: job };
  const { data } = useApi("/api/v1/jobs/{name}/events", { path, query: { limit: 5 } }, { every: POLL.often });
  if (!data?.total) return null;

  function discard(events: number[] | "all", label: string, title: string) {
    const onConfirm = (send: Mutation["send"]) =>
      send((query) => api.POST("/api/v1/jobs/{name}/discard", { params: { path, query }, body: { events } }));
    return (
      <ForWriters>
        <Confirm
          size="small"
          className="shrink-0"
          note={t.discardNote({ job })}
          submit={label}
          {...{ title, onConfirm }}
        >
          {label}
        </Confirm>
      </ForWriters>
    );
  }

  return (
    <section aria-label={t.failedEvents} className="space-y-2">
      <h3 className="font-semibold">{t.failedEvents}</h3>
      <p className="caption">{t.failedEventsNote}</p>
      <ol className="divide-y">
        {data.items.map(({ id, asset, time, extra }) => (
          <li key={id} className="space-y-2 py-2">
            <div className="flex items-center justify-between gap-3">
              <div className="min-w-0">
                <p className="font-medium wrap-anywhere">{asset}</p>
                <p className="caption">
                  #{id} · {format.dayAndClock(time, zone)}
                </p>
              </div>
              {discard([id], t.discard, t.discardOne({ id: String(id) }))}
            </div>
            <Extra value={extra} />
          </li>
        ))}
      </ol>
      {data.total > data.items.length && <p className="caption">{t.more({ count: data.total - data.items.length })}</p>}
      {data.total > 1 && discard("all", t.discardAll, t.failedEvents)}
    </section>
  );
}
