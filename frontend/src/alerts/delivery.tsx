import { Send } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { POLL, useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Age, Card, Code, Fact, Facts } from "@/ui/content";
import { ErrorNotice, Loaded, Notice } from "@/ui/feedback";

const EXAMPLE = '[alerts]\ntargets = ["ntfys://your-secret-topic"]';

const clock = (time: string) => time.slice(0, 5);

export function Delivery() {
  const { messages, format } = useLocale();
  const t = messages.alerts;
  const delivery = useApi("/api/internal/alerts/delivery", {}, { every: POLL.often });
  return (
    <Card title={t.delivery}>
      <Loaded query={delivery}>
        {({ targets, quiet_from, quiet_to, quiet_now, digest_at, dry_soil, heartbeat, links }) =>
          targets.length ? (
            <>
              <ul className="space-y-3">
                {targets.map((target) => (
                  <Target key={target.name} target={target} />
                ))}
              </ul>
              {quiet_now && <Notice>{t.quietNow}</Notice>}
              {!links && <p className="caption">{t.noLinks}</p>}
              <Facts className="sm:grid-cols-2">
                <Fact name={t.quietHours}>
                  {quiet_from && quiet_to ? `${clock(quiet_from)}–${clock(quiet_to)}` : t.off}
                </Fact>
                <Fact name={t.digest}>{digest_at ? clock(digest_at) : t.off}</Fact>
                <Fact name={t.kinds.dry_soil}>{dry_soil === null ? t.off : format.percent(dry_soil / 100)}</Fact>
                <Fact name={t.heartbeat}>{heartbeat ? t.on : t.off}</Fact>
              </Facts>
              <ForWriters>
                <Test />
              </ForWriters>
            </>
          ) : (
            <>
              <Notice tone="warning">{t.noTargets}</Notice>
              <p className="text-muted">{t.noTargetsNote}</p>
              <Code>{EXAMPLE}</Code>
            </>
          )
        }
      </Loaded>
    </Card>
  );
}

function Target({ target: { name, delivered, problem, waiting, dropped } }: { target: Schemas["AlertTarget"] }) {
  const t = useLocale().messages.alerts;
  return (
    <li className="space-y-1">
      <p className="font-semibold">{name}</p>
      <p className="caption">
        {delivered ? (
          <>
            {t.lastSent} <Age time={delivered} />
          </>
        ) : (
          t.nothingSent
        )}
        {waiting > 0 && ` · ${t.waiting({ count: waiting })}`}
        {dropped > 0 && ` · ${t.dropped({ count: dropped })}`}
      </p>
      {problem && <Notice tone="error">{problem}</Notice>}
    </li>
  );
}

function Test() {
  const t = useLocale().messages.alerts;
  const mutation = useMutation();
  const [results, setResults] = useState<Schemas["TriedTarget"][]>([]);
  function test() {
    setResults([]);
    mutation.send(
      (query) => api.POST("/api/internal/alerts/test", { params: { query } }),
      ({ targets }) => setResults(targets),
    );
  }
  return (
    <>
      <Button size="small" disabled={mutation.busy} onClick={test}>
        <Send />
        {mutation.busy ? t.testing : t.test}
      </Button>
      <ErrorNotice error={mutation.error} />
      {results.map(({ name, problem }) => (
        <Notice key={name} role="status" tone={problem ? "error" : "info"}>
          <b>{name}:</b> {problem ?? t.tested}
        </Notice>
      ))}
    </>
  );
}
