import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect } from "react";
import { useLocale } from "@/i18n/locale";
import { Button } from "./button";

/** The number of a page from the URL, where anything may have been typed. */
export const pageNumber = (text: string | null) => Math.min(Math.max(Math.trunc(Number(text)) || 1, 1), 1e6);

type PagerProps = { page: number; size: number; total: number; onChange: (page: number) => void };

export function Pager({ page, size, total, onChange }: PagerProps) {
  const { messages, format } = useLocale();
  const last = Math.max(Math.ceil(total / size), 1);
  // An old link, or a list that has shrunk, can lead past the end.
  useEffect(() => {
    if (page > last) onChange(last);
  }, [page, last, onChange]);
  if (last === 1) return null;
  const turn = (to: number) => {
    onChange(Math.min(to, last));
    window.scrollTo({ top: 0 });
  };
  const range = `${format.number(Math.min((page - 1) * size + 1, total))}–${format.number(Math.min(page * size, total))}`;
  return (
    <div className="flex items-center justify-between gap-3">
      <Button
        size="icon"
        aria-label={messages.common.previousPage}
        disabled={page === 1}
        onClick={() => turn(page - 1)}
      >
        <ChevronLeft />
      </Button>
      <p role="status" className="text-muted tabular-nums">
        {messages.common.of({ part: range, whole: format.number(total) })}
      </p>
      <Button size="icon" aria-label={messages.common.nextPage} disabled={page >= last} onClick={() => turn(page + 1)}>
        <ChevronRight />
      </Button>
    </div>
  );
}

type CursorPagerProps = { before?: number; next: number | null; onChange: (before?: number) => void };

/** Pages through a log that keeps growing at the top. */
export function CursorPager({ before, next, onChange }: CursorPagerProps) {
  const { messages } = useLocale();
  if (before === undefined && next === null) return null;
  return (
    <div className="flex justify-between gap-2">
      <Button size="small" disabled={before === undefined} onClick={() => onChange(undefined)}>
        {messages.common.newest}
      </Button>
      <Button size="small" disabled={next === null} onClick={() => onChange(next ?? undefined)}>
        {messages.common.older}
      </Button>
    </div>
  );
}
