/** Findings, errors, and the loading, empty and saved states. */

import { Check, CircleAlert, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { ApiError } from "@/api/client";
import type { Query } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { createStore } from "@/lib/store";

const TONES = {
  info: { Icon: Info, box: "bg-brand-soft", ink: "text-brand" },
  warning: { Icon: TriangleAlert, box: "bg-moderate-soft", ink: "text-moderate" },
  error: { Icon: CircleAlert, box: "bg-high-soft", ink: "text-high" },
};

type NoticeProps = ComponentProps<"div"> & { tone?: keyof typeof TONES; icon?: LucideIcon; action?: ReactNode };

/** The hub writes a command between backticks. */
export const withCommands = (text: string) =>
  text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 ? (
      <code key={index} className="text-[0.9em] font-semibold">
        {part}
      </code>
    ) : (
      part
    ),
  );

export function Notice({ tone = "info", icon, action, className, children, ...props }: NoticeProps) {
  const { box, ink } = TONES[tone];
  const Icon = icon ?? TONES[tone].Icon;
  return (
    <div className={cn("flex flex-wrap items-center gap-x-3 gap-y-2 rounded-xl p-3", box, className)} {...props}>
      <div className="flex min-w-0 flex-1 basis-48 gap-2.5">
        <Icon className={cn("mt-0.5 size-5 shrink-0", ink)} />
        <div className="min-w-0">{typeof children === "string" ? withCommands(children) : children}</div>
      </div>
      {action}
    </div>
  );
}

export function ErrorNotice({ error }: { error?: ApiError }) {
  const { messages } = useLocale();
  if (!error) return null;
  return (
    <Notice tone="error" role="alert">
      {error.status ? error.message : messages.shell.noAnswer}
    </Notice>
  );
}

export function Skeleton({ className }: { className?: string }) {
  return <div aria-busy className={cn("h-32 rounded-2xl bg-line/50 motion-safe:animate-pulse", className)} />;
}

type LoadedProps<T> = { query: Query<T>; skeleton?: string; children: (data: T) => ReactNode };

/** After a failed refresh, the old data stays up under the error. A lost connection has its own banner. */
export function Loaded<T>({ query: { data, error }, skeleton, children }: LoadedProps<T>) {
  if (data === undefined) return error ? <ErrorNotice error={error} /> : <Skeleton className={skeleton} />;
  return (
    <>
      {error?.status !== 0 && <ErrorNotice error={error} />}
      {error?.status !== 404 && children(data)}
    </>
  );
}

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="flex flex-col items-center gap-2 rounded-2xl border border-dashed border-edge/60 px-5 py-10 text-center">
      <Icon className="size-8 text-muted" />
      <p className="text-lg font-semibold">{title}</p>
      {children && <div className="max-w-md space-y-3 text-muted">{children}</div>}
    </div>
  );
}

export function Progress({ label, share }: { label: string; share: number }) {
  const { format } = useLocale();
  return (
    <div className="space-y-1.5">
      <p className="flex justify-between gap-3 font-semibold">
        {label} <span className="tabular-nums">{format.percent(share)}</span>
      </p>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuenow={Math.round(share * 100)}
        className="h-2.5 rounded-full bg-well"
      >
        <div className="h-full rounded-full bg-brand transition-[width]" style={{ width: `${share * 100}%` }} />
      </div>
    </div>
  );
}

const shown = createStore<string | null>(null);
let timer: ReturnType<typeof setTimeout> | undefined;

/** Says that something was saved, where the page itself may not change. */
export function toast(text: string) {
  shown.set(text);
  clearTimeout(timer);
  timer = setTimeout(() => shown.set(null), 5000);
}

export function Toast() {
  const text = shown.useValue();
  return (
    <div
      role="status"
      className="pointer-events-none fixed inset-x-4 bottom-24 z-30 flex justify-center lg:bottom-8 print:hidden"
    >
      {text && (
        <p className="flex items-center gap-2 rounded-xl bg-ink px-4 py-3 font-semibold text-page shadow-lg">
          <Check className="size-5 shrink-0" />
          {text}
        </p>
      )}
    </div>
  );
}
