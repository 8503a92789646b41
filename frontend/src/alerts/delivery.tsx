import { Play } from "lucide-react";
import { api, type Schemas } from "@/api/client";
import { POLL, useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Card, Fact, Facts } from "@/ui/content";
import { ErrorNotice, Loaded, Notice } from "@/ui/feedback";
import { Link } from "@/ui/link";
import { TargetStatus, TestButton } from "./target";

const clock = (time: string) => time.slice(0, 5);

/** `works` is true once a test or an alert has reached a target. */
export const useDelivery = () => useApi("/api/internal/alerts/delivery", {}, { every: POLL.often });

/** Whatever keeps alerts from the phone. It goes above the alerts themselves. */
export function DeliveryProblems() {
  const { messages } = useLocale();
  const t = messages.alerts;
  const delivery = useDelivery().data;
  if (!delivery) return null;
  return (
    <div className="space-y-2 empty:hidden">
      {delivery.paused.map((job) => (
        <Paused key={job} job={job} />
      ))}
      {delivery.targets
        .filter(({ problem }) => problem)
        .map(({ name, problem, waiting }) => (
          <Notice key={name} tone="error" action={<SettingsLink>{t.manage}</SettingsLink>}>
            <b>{t.failing({ name })}</b> {problem} {waiting > 0 && `(${t.waiting({ count: waiting })})`}
          </Notice>
        ))}
      {!delivery.targets.length && (
        <Notice tone="warning" action={<SettingsLink>{messages.targets.add}</SettingsLink>}>
          {t.noTargets}
        </Notice>
      )}
      {delivery.quiet_now && delivery.targets.length > 0 && <Notice>{t.quietNow}</Notice>}
    </div>
  );
}

export function Paused({ job }: { job: Schemas["AlertDelivery"]["paused"][number] }) {
  const { messages } = useLocale();
  const mutation = useMutation();
  const resume = () =>
    mutation.send((query) => api.POST("/api/v1/jobs/{name}/resume", { params: { path: { name: job }, query } }));
  const action = (
    <ForWriters>
      <Button size="small" disabled={mutation.busy} onClick={resume}>
        <Play />
        {messages.pipeline.resume}
      </Button>
    </ForWriters>
  );
  return (
    <>
      <Notice tone="error" action={action}>
        {messages.alerts.paused[job]}
      </Notice>
      <ErrorNotice error={mutation.error} />
    </>
  );
}

export function Delivery() {
  const { messages, format } = useLocale();
  const t = messages.alerts;
  const delivery = useDelivery();
  if (delivery.data?.targets.length === 0) return null;
  return (
    <Card title={t.delivery}>
      <Loaded query={delivery}>
        {({ targets, quiet_from, quiet_to, digest_at, dry_soil, heartbeat }) => (
          <>
            <ul className="space-y-3">
              {targets.map((target) => (
                <li key={target.name}>
                  <TargetStatus target={target} />
                </li>
              ))}
            </ul>
            <Facts className="sm:grid-cols-2">
              <Fact name={t.quietHours}>
                {quiet_from && quiet_to ? `${clock(quiet_from)}–${clock(quiet_to)}` : t.off}
              </Fact>
              <Fact name={t.digest}>{digest_at ? clock(digest_at) : t.off}</Fact>
              <Fact name={t.kinds.dry_soil}>{dry_soil === null ? t.off : format.percent(dry_soil / 100)}</Fact>
              <Fact name={t.heartbeat}>{heartbeat ? t.on : t.off}</Fact>
            </Facts>
            <ForWriters>
              <div className="flex flex-wrap gap-2">
                <SettingsLink>{t.manage}</SettingsLink>
                <TestButton />
              </div>
            </ForWriters>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function SettingsLink({ children }: { children: string }) {
  return (
    <ForWriters>
      <Button size="small" asChild>
        <Link href="/settings/#targets">{children}</Link>
      </Button>
    </ForWriters>
  );
}
