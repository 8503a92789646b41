import { CircleAlert, CircleDashed, Database } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { Age } from "@/ui/content";
import { stateOf, STATES } from "./job";
import { layOut, NODE } from "./layout";

export type Selection = { job: string } | { asset: string };

/** Jobs and assets as the engine defines them. A job that touches no asset is left out. */
export function Graph({ graph, onSelect }: { graph: Schemas["Graph"]; onSelect: (selection: Selection) => void }) {
  const { messages } = useLocale();
  const edges = graph.jobs.flatMap(({ name, triggers, inlets, outlets }) => [
    ...triggers.map((uri) => ({ from: uri, to: name, reads: false })),
    ...inlets.filter((uri) => !triggers.includes(uri)).map((uri) => ({ from: uri, to: name, reads: true })),
    ...outlets.map((uri) => ({ from: name, to: uri, reads: false })),
  ]);
  const jobs = graph.jobs.filter(({ name }) => edges.some(({ from, to }) => from === name || to === name));
  const { width, height, centres, paths } = layOut(
    [...graph.assets.map(({ uri }) => uri), ...jobs.map(({ name }) => name)],
    edges,
  );

  function node(id: string, selection: Selection, label: string, classes: string, content: ReactNode) {
    const { x, y } = centres.get(id)!;
    return (
      <button
        key={id}
        type="button"
        aria-haspopup="dialog"
        onClick={() => onSelect(selection)}
        style={{ ...NODE, left: x - NODE.width / 2, top: y - NODE.height / 2 }}
        className={cn(
          "absolute flex items-center gap-1.5 border px-2.5 text-left leading-tight hover:shadow-md",
          classes,
        )}
      >
        <span className="sr-only">{label} </span>
        {content}
      </button>
    );
  }

  return (
    <div ref={centre} className="overflow-x-auto p-1">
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
        {graph.assets.map(({ uri, name, updated, stale }) => {
          const Icon = !updated ? CircleDashed : stale ? CircleAlert : Database;
          const classes = updated && stale ? "border-moderate bg-moderate-soft text-moderate" : "border-edge bg-card";
          return node(
            uri,
            { asset: uri },
            messages.pipeline.asset,
            cn("rounded-lg", classes, !updated && "border-dashed"),
            <>
              <Icon className="size-4 shrink-0" />
              <Caption name={name}>
                {updated ? <Age time={updated} /> : messages.pipeline.never}
                {updated && stale && <span className="sr-only">, {messages.pipeline.stale}</span>}
              </Caption>
            </>,
          );
        })}
        {jobs.map((job) => {
          const state = stateOf(job);
          const { Icon, classes } = STATES[state];
          return node(
            job.name,
            { job: job.name },
            messages.pipeline.job,
            cn("rounded-full", classes),
            <>
              <Icon className="size-4 shrink-0" />
              <Caption name={job.name}>{messages.pipeline.states[state]}</Caption>
            </>,
          );
        })}
      </div>
    </div>
  );
}

/** On a phone the graph is wider than the screen, so it starts scrolled to its middle. */
function centre(box: HTMLElement | null) {
  box?.scrollTo({ left: (box.scrollWidth - box.clientWidth) / 2 });
}

function Caption({ name, children }: { name: string; children: ReactNode }) {
  return (
    <span className="min-w-0">
      <span className="block truncate text-sm font-semibold">{name}</span>{" "}
      <span className="block truncate text-xs">{children}</span>
    </span>
  );
}
