/** The building blocks of a page. */

import { cva, type VariantProps } from "class-variance-authority";
import { ArrowLeft, ChevronRight } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { useNow } from "@/lib/time";
import { Link } from "./link";

type PageProps = {
  title: string;
  note?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
  children?: ReactNode;
};

export function Page({ title, note, back, actions, children }: PageProps) {
  return (
    <div className="space-y-4 lg:space-y-5">
      <title>{`${title} · Dewline`}</title>
      <div>
        {back && (
          <Link
            href={back.href}
            className="-mt-2 inline-flex min-h-11 items-center gap-1.5 font-medium text-brand print:hidden"
          >
            <ArrowLeft className="size-4 shrink-0" />
            {back.label}
          </Link>
        )}
        <div className="flex flex-wrap items-end justify-between gap-x-4 gap-y-3">
          <div className="min-w-0">
            <h1 className="text-2xl font-bold tracking-tight lg:text-3xl">{title}</h1>
            {note && <div className="mt-0.5 flex flex-wrap items-center gap-x-2 gap-y-1 text-muted">{note}</div>}
          </div>
          {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
        </div>
      </div>
      {children}
    </div>
  );
}

export const CARD = "min-w-0 rounded-2xl border bg-card";

type CardProps = Omit<ComponentProps<"section">, "title"> & { title: ReactNode; note?: ReactNode; action?: ReactNode };

export function Card({ title, note, action, className, children, ...props }: CardProps) {
  const id = useId();
  return (
    <section aria-labelledby={id} className={cn(CARD, "space-y-4 p-4 sm:p-5", className)} {...props}>
      <div className="flex flex-wrap items-start justify-between gap-x-3 gap-y-2">
        <div className="min-w-0 flex-1 basis-36">
          <h2 id={id} className="text-lg leading-snug font-semibold tracking-tight">
            {title}
          </h2>
          {note && <div className="caption">{note}</div>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

export function Disclosure({ title, children }: { title: string; children: ReactNode }) {
  return (
    <details className="group">
      <summary className="flex min-h-11 list-none items-center gap-1 text-sm font-semibold text-brand [&::-webkit-details-marker]:hidden">
        <ChevronRight className="size-4 shrink-0 transition-transform group-open:rotate-90" />
        {title}
      </summary>
      {children}
    </details>
  );
}

export function Facts({ className, children }: { className?: string; children: ReactNode }) {
  return <dl className={cn("grid grid-cols-2 gap-x-4 gap-y-3 sm:grid-cols-3", className)}>{children}</dl>;
}

export function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="min-w-0">
      <dt className="caption">{name}</dt>
      <dd className="font-semibold">{children}</dd>
    </div>
  );
}

/** A table that scrolls sideways by itself, by keyboard too, instead of widening the page. */
export function Table({ label, columns, children }: { label: string; columns: string[]; children: ReactNode }) {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto">
      <table className="w-full text-left text-sm tabular-nums [&_:is(td,th)]:py-2 [&_:is(td,th):not(:last-child)]:pr-3">
        <thead className="text-muted">
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" className="font-medium">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="*:break-inside-avoid *:border-t">{children}</tbody>
      </table>
    </div>
  );
}

export function Code({ children }: { children: string }) {
  return (
    <code className="block rounded-lg bg-well px-3 py-2 text-left font-mono text-sm wrap-anywhere whitespace-pre-wrap text-ink">
      {children}
    </code>
  );
}

const badge = cva(
  "inline-flex shrink-0 items-center gap-1.5 rounded-full px-2.5 py-0.5 text-sm font-semibold [&_svg]:size-4 [&_svg]:shrink-0",
  {
    variants: {
      tone: {
        plain: "bg-well text-muted",
        info: "bg-brand-soft text-brand",
        warning: "bg-moderate-soft text-moderate",
        error: "bg-high-soft text-high",
        forecast: "border border-dashed border-forecast bg-forecast-soft text-forecast",
        strong: "bg-ink text-page",
      },
    },
    defaultVariants: { tone: "plain" },
  },
);

export function Badge({ tone, className, ...props }: ComponentProps<"span"> & VariantProps<typeof badge>) {
  return <span className={cn(badge({ tone }), className)} {...props} />;
}

/** "5 min ago", which keeps counting when the hub is out of reach. */
export function Age({ time }: { time: string }) {
  const { format } = useLocale();
  return <time dateTime={time}>{format.age(time, useNow())}</time>;
}
