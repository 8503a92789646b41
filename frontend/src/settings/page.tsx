"use client";

import { LogOut } from "lucide-react";
import { api } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters, useSession } from "@/shell/session";
import { Findings } from "@/stations/status";
import { Button } from "@/ui/button";
import { Card, Fact, Facts, Page } from "@/ui/content";
import { ErrorNotice, Loaded } from "@/ui/feedback";
import { LevelBadge, LEVELS } from "@/ui/level";
import { Backup } from "./backup";
import { LanguageChoice, ThemeChoice, UnitsChoice } from "./choices";
import { Notifications } from "./notifications";
import { Password } from "./password";
import { Targets } from "./targets";
import { Tokens } from "./tokens";

const SERVICES = { rabbitmq: "RabbitMQ", redis: "Redis", sqlite: "SQLite" };

export function SettingsPage() {
  const { messages } = useLocale();
  return (
    <Page title={messages.pages.settings}>
      <div className="grid gap-4 lg:grid-cols-2 lg:gap-5">
        <ForWriters>
          <Targets />
          <Notifications />
        </ForWriters>
        <Card title={messages.settings.device} note={messages.settings.deviceNote}>
          <LanguageChoice />
          <UnitsChoice />
          <ThemeChoice />
          <LogOutButton />
        </Card>
        <Card title={messages.levels.title} note={messages.levels.caveat}>
          <dl className="grid grid-cols-[auto_1fr] gap-3">
            {LEVELS.map((level) => (
              <div key={level} className="col-span-2 grid grid-cols-subgrid">
                <dt>
                  <LevelBadge level={level} />
                </dt>
                <dd>{messages.levels.meaning[level]}</dd>
              </div>
            ))}
          </dl>
        </Card>
        <ForWriters>
          <Password />
          <Backup />
          <Tokens />
        </ForWriters>
        <Hub />
      </div>
    </Page>
  );
}

function LogOutButton() {
  const { messages } = useLocale();
  const mutation = useMutation();
  if (useSession()?.via !== "login") return null;
  // Loading the page afresh forgets the farm's data too.
  const logOut = () =>
    mutation.send(
      () => api.DELETE("/api/internal/session"),
      () => window.location.reload(),
    );
  return (
    <>
      <ErrorNotice error={mutation.error} />
      <Button disabled={mutation.busy} onClick={logOut}>
        <LogOut />
        {messages.shell.logOut}
      </Button>
    </>
  );
}

function Hub() {
  const { messages, format } = useLocale();
  const health = useApi("/api/v1/health", {});
  const zone = useSession()?.zone;
  const size = (bytes: number) =>
    bytes < 1e9 ? `${format.number(bytes / 1e6)} MB` : `${format.number(bytes / 1e9)} GB`;
  return (
    <Card title={messages.settings.hub} note={messages.settings.hubNote}>
      <Loaded query={health}>
        {({ hub }) =>
          hub && (
            <>
              <Findings findings={hub.notices} />
              <Facts>
                <Fact name={messages.settings.database}>{size(hub.database_bytes)}</Fact>
                <Fact name={messages.settings.diskFree}>{size(hub.disk_free_bytes)}</Fact>
                <Fact name={messages.stations.zone}>{zone}</Fact>
                <Fact name={messages.settings.transport}>
                  {hub.transport === "direct" ? messages.settings.direct : SERVICES[hub.transport]}
                </Fact>
                <Fact name={messages.settings.liveStore}>{SERVICES[hub.live_store]}</Fact>
              </Facts>
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
