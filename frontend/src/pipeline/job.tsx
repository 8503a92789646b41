import { Check, CircleAlert, Clock, History, Hourglass, Pause, Play, RotateCw, ScrollText } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { POLL, useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Badge, Code, Fact, Facts } from "@/ui/content";
import { Dialog, DialogButton } from "@/ui/dialog";
import { ErrorNotice, Loaded, Notice } from "@/ui/feedback";
import { CursorPager } from "@/ui/pager";
import { BackfillDialog, BackfillProgress } from "./backfill";
import { FailedEvents } from "./failed-events";
import { Periods } from "./lineage";

export const STATES = {
  running: { Icon: Play, classes: "border-brand bg-brand text-on-brand" },
  failed: { Icon: CircleAlert, classes: "border-high-solid bg-high-solid text-on-high" },
  paused: { Icon: Pause, classes: "border-moderate-solid bg-moderate-solid text-on-moderate" },
  due: { Icon: Hourglass, classes: "border-brand bg-brand-soft text-brand" },
  scheduled: { Icon: Clock, classes: "border-brand bg-brand-soft text-brand" },
  waiting: { Icon: Check, classes: "border-brand bg-brand-soft text-brand" },
};

export function stateOf({ why, paused, failures, cron, schedule, backfill }: Schemas["Job"]): keyof typeof STATES {
  if (why.key === "running") return "running";
  if (paused) return "paused";
  if (failures || backfill?.error) return "failed";
  if (why.key === "ready" || why.key === "deferred" || backfill) return "due";
  return cron && !schedule ? "scheduled" : "waiting";
}

export function JobState({ job }: { job: Schemas["Job"] }) {
  const { messages } = useLocale();
  const state = stateOf(job);
  const { Icon, classes } = STATES[state];
  return (
    <span
      className={cn(
        "inline-flex shrink-0 items-center gap-1.5 rounded-full px-2.5 py-0.5 text-sm font-semibold",
        classes,
      )}
    >
      <Icon className="size-4" />
      {messages.pipeline.states[state]}
    </span>
  );
}

const TONES = { success: "info", skipped: "plain", failed: "error", interrupted: "warning" } as const;

export function JobDialog({ job, zone, onClose }: { job: Schemas["Job"]; zone: string; onClose: () => void }) {
  const { messages, format } = useLocale();
  const t = messages.pipeline;
  const mutation = useMutation();
  const act = (action: "run" | "pause" | "resume") =>
    mutation.send((query) =>
      api.POST(`/api/v1/jobs/{name}/${action}`, { params: { path: { name: job.name }, query } }),
    );
  return (
    <Dialog wide title={`${t.job}: ${job.name}`} note={messages.jobs[job.name] ?? job.description} onClose={onClose}>
      <Notice role="status" tone={job.failures || job.backfill?.error ? "error" : job.paused ? "warning" : "info"}>
        <p className="first-letter:uppercase">{job.why.text}</p>
      </Notice>
      <Facts>
        {job.schedule && <Fact name={t.runsOn}>{job.schedule}</Fact>}
        {job.cron && <Fact name={`Cron (${zone})`}>{job.cron}</Fact>}
        {job.min_interval > 0 && <Fact name={t.minInterval}>{format.span(job.min_interval * 1000)}</Fact>}
      </Facts>
      <ErrorNotice error={mutation.error} />
      <ForWriters>
        <div className="flex flex-wrap gap-2">
          <Button variant="primary" disabled={mutation.busy} onClick={() => act("run")}>
            <RotateCw />
            {t.run}
          </Button>
          <Button disabled={mutation.busy} onClick={() => act(job.paused ? "resume" : "pause")}>
            {job.paused ? <Play /> : <Pause />}
            {job.paused ? t.resume : t.pause}
          </Button>
          {job.schedule && !job.backfill && (
            <DialogButton dialog={(close) => <BackfillDialog job={job.name} onClose={close} />}>
              <History />
              {t.backfill.start}
            </DialogButton>
          )}
        </div>
      </ForWriters>
      {job.backfill && <BackfillProgress job={job.name} backfill={job.backfill} />}
      <FailedEvents job={job.name} zone={zone} />
      <Runs job={job.name} zone={zone} />
    </Dialog>
  );
}

function Runs({ job, zone }: { job: string; zone: string }) {
  const { messages, format } = useLocale();
  const t = messages.pipeline;
  const [before, setBefore] = useState<number>();
  const [open, setOpen] = useState<number>();
  // Polling stops while a log is open, so that it does not scroll out of the list.
  const every = open === undefined ? POLL.live : POLL.never;
  const runs = useApi("/api/v1/runs", { query: { job, before, limit: 8 } }, { every, keep: true });
  return (
    <>
      <h3 className="font-semibold">{t.runs}</h3>
      <Loaded query={runs}>
        {({ items, next }) => (
          <>
            {!items.length && <p className="text-muted">{messages.common.nothingYet}</p>}
            <ol className="divide-y">
              {items.map((run) => (
                <li key={run.id} className="space-y-1 py-2">
                  <div className="flex items-center justify-between gap-3">
                    <div>
                      <p className="font-medium tabular-nums">
                        {format.day(run.started, zone)} {format.seconds(run.started, zone)}
                      </p>
                      <p className="caption">
                        {run.cause === "assets" ? t.events({ count: run.events }) : t.causes[run.cause]} ·{" "}
                        {format.span(Math.max(Date.parse(run.finished) - Date.parse(run.started), 0))}
                      </p>
                    </div>
                    <Badge tone={TONES[run.state]}>{t.outcomes[run.state]}</Badge>
                  </div>
                  {run.message && <p className="text-sm whitespace-pre-wrap">{run.message}</p>}
                  {(run.has_log || run.cause === "backfill") && (
                    <ForWriters>
                      <Button
                        size="small"
                        aria-expanded={open === run.id}
                        onClick={() => setOpen(open === run.id ? undefined : run.id)}
                      >
                        <ScrollText />
                        {t.log}
                      </Button>
                    </ForWriters>
                  )}
                  {open === run.id && <RunLog id={run.id} />}
                </li>
              ))}
            </ol>
            <CursorPager
              before={before}
              next={next}
              onChange={(before) => {
                setBefore(before);
                setOpen(undefined);
              }}
            />
          </>
        )}
      </Loaded>
    </>
  );
}

function RunLog({ id }: { id: number }) {
  const log = useApi("/api/v1/runs/{id}/log", { path: { id } }, { every: POLL.never });
  return (
    <Loaded query={log} skeleton="h-12">
      {({ text, periods }) => (
        <>
          <Periods periods={periods} />
          {text && <Code>{text}</Code>}
        </>
      )}
    </Loaded>
  );
}
