import { ArrowRight } from "lucide-react";
import { useCallback, useState } from "react";
import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { layOut, NODE } from "./layout";
import { AssetNode, JobNode, type Selection } from "./nodes";

type Job = Schemas["Job"];
type Props = { graph: Schemas["Graph"]; onSelect: (selection: Selection) => void };

const inletsOf = ({ inlets, triggers }: Job) => inlets.filter((uri) => !triggers.includes(uri));
const assetsOf = (job: Job) => [...job.triggers, ...inletsOf(job), ...job.outlets];

/**
 * Jobs and assets as the engine defines them, never wider than their box. If one drawing does not fit, the user's own
 * jobs are rows below it; and if it still does not, as on a phone, all are. A job that touches no asset is left out.
 */
export function Graph({ graph, onSelect }: Props) {
  const t = useLocale().messages.pipeline;
  const [room, setRoom] = useState<number>();
  const measure = useCallback((box: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setRoom(box.clientWidth));
    observer.observe(box);
    return () => observer.disconnect();
  }, []);
  const jobs = graph.jobs.filter((job) => assetsOf(job).length);
  const [builtIn, own] = [jobs.filter((job) => !job.isolated), jobs.filter((job) => job.isolated)];
  const unnamed = graph.assets.filter(({ uri }) => !jobs.some((job) => assetsOf(job).includes(uri)));

  function content(room: number) {
    const whole = place(jobs);
    if (whole.width <= room) return <Drawing placed={whole} {...{ graph, onSelect }} />;
    const part = own.length ? place(builtIn) : whole;
    return (
      <>
        {part.width <= room ? (
          <Drawing placed={part} {...{ graph, onSelect }} />
        ) : (
          <Rows jobs={builtIn} {...{ graph, onSelect }} />
        )}
        {own.length > 0 && <h3 className="font-semibold">{t.ownJobs}</h3>}
        {own.length > 0 && <Rows jobs={own} {...{ graph, onSelect }} />}
      </>
    );
  }

  return (
    <div ref={measure} className="min-h-96 space-y-4 overflow-x-clip py-1">
      {room !== undefined && content(room)}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {unnamed.map((asset) => (
          <AssetNode key={asset.uri} style={NODE} {...{ asset, onSelect }} />
        ))}
      </div>
    </div>
  );
}

function place(jobs: Job[]) {
  const edges = jobs.flatMap((job) => [
    ...job.triggers.map((uri) => ({ from: `asset ${uri}`, to: job.name, reads: false })),
    ...inletsOf(job).map((uri) => ({ from: `asset ${uri}`, to: job.name, reads: true })),
    ...job.outlets.map((uri) => ({ from: job.name, to: `asset ${uri}`, reads: false })),
  ]);
  return layOut([...new Set(edges.flatMap(({ from, to }) => [from, to]))], edges);
}

function Drawing({ graph, placed, onSelect }: Props & { placed: ReturnType<typeof place> }) {
  const { width, height, centres, paths } = placed;
  function at(id: string) {
    const centre = centres.get(id);
    return centre && { ...NODE, left: centre.x - NODE.width / 2, top: centre.y - NODE.height / 2 };
  }
  return (
    <div className="relative mx-auto" style={{ width, height }}>
      <svg aria-hidden width={width} height={height} className="fill-none stroke-edge" strokeWidth={1.5}>
        <marker id="arrow" viewBox="0 0 8 8" refX={6} refY={4} markerWidth={5} markerHeight={5} orient="auto">
          <path d="M0 0l8 4-8 4z" className="fill-edge stroke-none" />
        </marker>
        {paths.map(({ edge, path }) => (
          <path
            key={edge.from + edge.to}
            d={path}
            strokeDasharray={edge.reads ? "4 4" : undefined}
            markerEnd="url(#arrow)"
          />
        ))}
      </svg>
      {graph.assets.map((asset) => {
        const style = at(`asset ${asset.uri}`);
        return style && <AssetNode key={asset.uri} className="absolute" {...{ asset, style, onSelect }} />;
      })}
      {graph.jobs.map((job) => {
        const style = at(job.name);
        return style && <JobNode key={job.name} className="absolute" {...{ job, style, onSelect }} />;
      })}
    </div>
  );
}

/** A row for each job: what it needs, the job, and what it updates. */
function Rows({ graph, jobs, onSelect }: Props & { jobs: Job[] }) {
  const t = useLocale().messages.pipeline;
  const node = "h-11 w-full max-sm:px-2 max-sm:[&>svg]:hidden";
  const assets = (uris: string[]) =>
    graph.assets
      .filter(({ uri }) => uris.includes(uri))
      .map((asset) => <AssetNode key={asset.uri} className={node} {...{ asset, onSelect }} />);
  const arrow = (shown: number) => <ArrowRight className={cn("size-3.5 text-muted", !shown && "invisible")} />;
  return (
    <ul className="grid gap-x-10 lg:grid-cols-2">
      {jobs.map((job) => (
        <li key={job.name} className="grid grid-cols-[1fr_auto_1fr_auto_1fr] items-center gap-0.5 border-t py-2">
          <div className="min-w-0 space-y-1">
            {assets(job.triggers)}
            {inletsOf(job).length > 0 && <p className="text-xs text-muted">{t.readsOnly}</p>}
            {assets(inletsOf(job))}
          </div>
          {arrow(job.triggers.length + job.inlets.length)}
          <JobNode className={cn(node, "min-w-0 max-sm:px-3")} {...{ job, onSelect }} />
          {arrow(job.outlets.length)}
          <div className="min-w-0 space-y-1">{assets(job.outlets)}</div>
        </li>
      ))}
    </ul>
  );
}
