/** A job that is paused or failing is named on every page whose content it makes. */

import { usePathname } from "next/navigation";
import { api, type Schemas } from "@/api/client";
import { POLL, useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { href } from "@/lib/url";
import { Button } from "@/ui/button";
import { ErrorNotice, Notice, withCommands } from "@/ui/feedback";
import { Link } from "@/ui/link";
import { ForWriters } from "./session";

type Content = "hours" | "levels" | "conditions" | "water" | "forecast" | "outlook" | "alerts";

const MADE_BY: Record<string, Content> = {
  hourly: "hours",
  disease: "levels",
  pests: "levels",
  advice: "levels",
  conditions: "conditions",
  water: "water",
  forecast: "forecast",
  ahead: "forecast",
  outlook: "outlook",
  alerts: "alerts",
  amend: "alerts",
  deliver: "alerts",
};

/** Today names every job, so it is not listed. */
const SHOWN_ON: Record<string, Content[]> = {
  field: ["hours", "levels", "water", "forecast", "outlook", "alerts"],
  alerts: ["hours", "levels", "water", "forecast", "alerts"],
  history: ["hours"],
  station: ["hours"],
  stations: ["hours"],
  import: ["hours", "levels"],
};

type StoppedJob = { name: string; paused: boolean; text: string; content?: Content };

export function asStoppedJob({ kind, text }: Schemas["Notice"]): StoppedJob | undefined {
  const [, trouble, name] = /^job_(paused|failed):(.+)$/.exec(kind) ?? [];
  return name ? { name, paused: trouble === "paused", text, content: MADE_BY[name] } : undefined;
}

function useStoppedJobs(every: number) {
  const notices = useApi("/api/v1/health", {}, { every }).data?.hub?.notices ?? [];
  return notices.flatMap((notice) => asStoppedJob(notice) ?? []);
}

/** Whether a job that makes the levels has stopped. It shares the poll of `StoppedJobs`. */
export const useLevelsStopped = () =>
  useStoppedJobs(POLL.never).some(({ content }) => content === "hours" || content === "levels");

export function StoppedJobs() {
  const page = usePathname().split("/")[1];
  const jobs = useStoppedJobs(POLL.often)
    .filter(({ content }) => !page || (content && SHOWN_ON[page]?.includes(content)))
    // The Alerts page says these in its own words.
    .filter(({ name, paused }) => !(page === "alerts" && paused && ["alerts", "deliver"].includes(name)));
  if (!jobs.length) return null;
  return (
    <div className="mb-4 space-y-2">
      {jobs.map((job) => (
        <JobNotice key={job.name} job={job} />
      ))}
    </div>
  );
}

function JobNotice({ job: { name, paused, text, content } }: { job: StoppedJob }) {
  const { messages } = useLocale();
  const t = messages.stopped;
  const mutation = useMutation();
  const resume = () =>
    mutation.send((query) => api.POST("/api/v1/jobs/{name}/resume", { params: { path: { name }, query } }));
  const action = paused ? (
    <ForWriters>
      <Button size="small" disabled={mutation.busy} onClick={resume}>
        {messages.pipeline.resume}
      </Button>
    </ForWriters>
  ) : (
    <Button size="small" asChild>
      <Link href={href("/pipeline/", { job: name })}>{t.seeJob}</Link>
    </Button>
  );
  return (
    <>
      <Notice tone={paused && !content ? "info" : "warning"} action={action}>
        {content && <b>{t.effect[content]} </b>}
        {paused ? t.paused({ job: name }) : withCommands(text)}
      </Notice>
      <ErrorNotice error={mutation.error} />
    </>
  );
}
