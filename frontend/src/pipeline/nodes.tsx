import { CircleAlert, CircleDashed, Database, type LucideIcon, Unplug } from "lucide-react";
import type { ComponentProps } from "react";
import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { Age } from "@/ui/content";
import { stateOf, STATES } from "./job";

export type Selection = { job: string } | { asset: string };

type Placed = Pick<ComponentProps<"button">, "style" | "className"> & { onSelect: (selection: Selection) => void };

export function AssetNode({ asset, onSelect, className, style }: Placed & { asset: Schemas["Asset"] }) {
  const t = useLocale().messages.pipeline;
  const { uri, name, updated, stale, problem } = asset;
  const troubled = problem || (updated && stale);
  const colours = troubled ? "border-moderate bg-moderate-soft text-moderate" : "border-edge bg-card";
  return (
    <Node
      {...{ name, style }}
      kind={t.asset}
      Icon={problem ? Unplug : !updated ? CircleDashed : stale ? CircleAlert : Database}
      className={cn("rounded-lg", colours, !updated && "border-dashed", className)}
      onClick={() => onSelect({ asset: uri })}
    >
      {updated ? <Age time={updated} /> : problem ? t.unfed : t.never}
      {updated && stale && <span className="sr-only">, {t.stale}</span>}
    </Node>
  );
}

export function JobNode({ job, onSelect, className, style }: Placed & { job: Schemas["Job"] }) {
  const t = useLocale().messages.pipeline;
  const state = stateOf(job);
  const { Icon, classes } = STATES[state];
  return (
    <Node
      {...{ Icon, style }}
      name={job.name}
      kind={t.job}
      className={cn("rounded-full", classes, className)}
      onClick={() => onSelect({ job: job.name })}
    >
      {t.states[state]}
    </Node>
  );
}

type NodeProps = ComponentProps<"button"> & { kind: string; name: string; Icon: LucideIcon };

function Node({ kind, name, Icon, className, children, ...props }: NodeProps) {
  return (
    <button
      type="button"
      aria-haspopup="dialog"
      className={cn("flex items-center gap-1.5 border px-2.5 text-left leading-tight hover:shadow-md", className)}
      {...props}
    >
      <span className="sr-only">{kind} </span>
      <Icon className="size-4 shrink-0" />
      <span className="min-w-0">
        <span className="block truncate text-sm font-semibold">{name}</span>{" "}
        <span className="block truncate text-xs">{children}</span>
      </span>
    </button>
  );
}
