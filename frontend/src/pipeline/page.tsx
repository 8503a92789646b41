"use client";

import dynamic from "next/dynamic";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { Legend, LegendItem, LineSample } from "@/charts/parts";
import { useLocale } from "@/i18n/locale";
import { useUrlState } from "@/lib/url";
import { Card, Page } from "@/ui/content";
import { Loaded, Notice, Skeleton } from "@/ui/feedback";
import { AssetDialog } from "./asset";
import { JobDialog, JobState } from "./job";
import { FieldLineageDialog } from "./lineage";
import type { Selection } from "./nodes";

// The graph's layout library is large, so the list of jobs does not wait for it.
const Graph = dynamic(() => import("./graph").then((module) => module.Graph), {
  ssr: false,
  loading: () => <Skeleton className="h-96" />,
});

export function PipelinePage() {
  const { messages } = useLocale();
  const graph = useApi("/api/v1/pipeline", {}, { every: POLL.live });
  return (
    <Page title={messages.pages.pipeline} note={messages.pipeline.note}>
      <Loaded query={graph}>{(graph) => <Pipeline graph={graph} />}</Loaded>
    </Page>
  );
}

function Pipeline({ graph }: { graph: Schemas["Graph"] }) {
  const { messages } = useLocale();
  const t = messages.pipeline;
  const [url, setUrl] = useUrlState();
  const select = (selection?: Selection) => setUrl({ job: null, asset: null, field: null, ...selection });
  const job = graph.jobs.find(({ name }) => name === url.get("job"));
  const asset = graph.assets.find(({ uri }) => uri === url.get("asset"));
  const field = url.get("field");
  const needsAttention = (job: Schemas["Job"]) => Number(job.failures > 0 || job.paused || !!job.backfill);

  return (
    <div className="grid gap-4 lg:gap-5">
      <Card title={t.graph}>
        <Legend>
          <LegendItem mark={<span className="h-3.5 w-5 rounded-sm border border-edge" />}>{t.asset}</LegendItem>
          <LegendItem mark={<span className="h-3.5 w-5 rounded-sm border border-moderate bg-moderate-soft" />}>
            {t.staleAsset}
          </LegendItem>
          <LegendItem mark={<span className="h-3.5 w-6 rounded-full border border-brand bg-brand-soft" />}>
            {t.job}
          </LegendItem>
          <LegendItem mark={<LineSample tone="edge" dash="4 4" />}>{t.readsOnly}</LegendItem>
        </Legend>
        {graph.assets.map(
          ({ uri, problem }) =>
            problem && (
              <Notice key={uri} tone="warning" className="wrap-anywhere">
                {problem}
              </Notice>
            ),
        )}
        <Graph graph={graph} onSelect={select} />
      </Card>
      <Card title={t.jobs}>
        <ul className="grid gap-x-8 sm:grid-cols-2 xl:grid-cols-3">
          {graph.jobs
            .toSorted((a, b) => needsAttention(b) - needsAttention(a))
            .map((job) => (
              <li key={job.name} className="relative min-w-0 space-y-0.5 border-t py-2.5">
                <div className="flex items-center justify-between gap-2">
                  <button
                    type="button"
                    aria-haspopup="dialog"
                    className="min-w-0 truncate font-semibold text-brand after:absolute after:inset-0"
                    onClick={() => select({ job: job.name })}
                  >
                    {job.name}
                  </button>
                  <JobState job={job} />
                </div>
                <p className="line-clamp-3 caption first-letter:uppercase">{job.why.text}</p>
              </li>
            ))}
        </ul>
      </Card>
      {job && <JobDialog job={job} zone={graph.zone} onClose={() => select()} />}
      {field && <FieldLineageDialog id={field} zone={graph.zone} onClose={() => select()} />}
      {asset && <AssetDialog asset={asset} graph={graph} onClose={() => select()} />}
    </div>
  );
}
