import { Send } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { Button } from "@/ui/button";
import { Age, Badge } from "@/ui/content";
import { ErrorNotice, Notice } from "@/ui/feedback";

const TONES = { works: "info", failing: "error", untested: "warning" } as const;

export function TargetStatus({ target }: { target: Schemas["AlertTarget"] }) {
  const { name, works, problem, delivered, tested, test_passed, waiting, dropped } = target;
  const { alerts, targets: t } = useLocale().messages;
  const state = problem ? "failing" : works ? "works" : "untested";
  return (
    <div className="min-w-0 space-y-0.5">
      <p className="flex flex-wrap items-center gap-x-2 font-semibold wrap-anywhere">
        {name} <Badge tone={TONES[state]}>{t.states[state]}</Badge>
      </p>
      <p className="caption">
        {delivered ? (
          <>
            {alerts.lastSent} <Age time={delivered} />
          </>
        ) : (
          alerts.nothingSent
        )}
        {waiting > 0 && ` · ${alerts.waiting({ count: waiting })}`}
        {dropped > 0 && ` · ${alerts.dropped({ count: dropped })}`}
      </p>
      {tested && (
        <p className="caption">
          {test_passed ? t.testPassed : t.testFailed} <Age time={tested} />
        </p>
      )}
    </div>
  );
}

type TestProps = { name?: string; showResult?: boolean };

/** Tests one target, or all. It belongs in a wrapping row, where its result takes a line of its own. */
export function TestButton({ name, showResult = true }: TestProps) {
  const t = useLocale().messages.alerts;
  const mutation = useMutation();
  const [results, setResults] = useState<Schemas["TriedTarget"][]>([]);
  function test() {
    if (mutation.busy) return;
    setResults([]);
    mutation.send(
      (query) => api.POST("/api/internal/alerts/test", { params: { query: { ...query, name } } }),
      ({ targets }) => setResults(showResult ? targets : []),
    );
  }
  return (
    <>
      {/* Not `disabled`, which would drop the keyboard's focus. */}
      <Button size="small" aria-disabled={mutation.busy} onClick={test}>
        <Send />
        {mutation.busy ? t.testing : t.test}
      </Button>
      <div className="order-last basis-full space-y-2 empty:hidden">
        <ErrorNotice error={mutation.error} />
        {results.map((result) => (
          <Notice key={result.name} role="status" tone={result.problem ? "error" : "info"}>
            {!name && <b>{result.name}: </b>}
            {result.problem ?? t.tested}
          </Notice>
        ))}
      </div>
    </>
  );
}
