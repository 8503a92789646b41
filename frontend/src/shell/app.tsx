"use client";

import { type ReactNode, Suspense, useSyncExternalStore } from "react";
import useSWR, { SWRConfig, type SWRConfiguration } from "swr";
import { ChannelsContext } from "@/api/channels";
import { api, unwrap } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { LocaleProvider } from "@/i18n/locale";
import { Loaded } from "@/ui/feedback";
import { GoToAnchor } from "./anchor";
import { AppLayout } from "./layout";
import { LoginPage } from "./login";
import { SessionContext } from "./session";
import { StoppedJobs } from "./stopped-jobs";

const SWR_OPTIONS: SWRConfiguration = {
  dedupingInterval: 500,
  // A phone on the Pi's own network may believe that it is offline.
  isOnline: () => true,
  // No back-off, so the page recovers as soon as the phone is back in range.
  onErrorRetry: (_error, _key, _config, retry, options) => void setTimeout(retry, POLL.live, options),
};

const noSubscription = () => () => {};

/** The exported pages are empty, as all that they show depends on the hub and on the chosen language. */
export function App({ children }: { children: ReactNode }) {
  const inBrowser = useSyncExternalStore(
    noSubscription,
    () => true,
    () => false,
  );
  if (!inBrowser) return <title>Dewline</title>;
  return (
    <SWRConfig value={SWR_OPTIONS}>
      <SessionGate>{children}</SessionGate>
    </SWRConfig>
  );
}

function SessionGate({ children }: { children: ReactNode }) {
  // This poll is also what notices a lost connection, or an ended login, on a page with no poll of its own.
  const session = useSWR("session", () => unwrap(api.GET("/api/internal/session")), { refreshInterval: POLL.often });
  if (!session.data && !session.error) return null;
  return (
    <LocaleProvider hub={session.data}>
      <SessionContext value={session.data}>
        {session.data?.may_read === false ? (
          <LoginPage />
        ) : (
          <AppLayout>
            <Loaded query={session}>{() => <WithChannels>{children}</WithChannels>}</Loaded>
          </AppLayout>
        )}
      </SessionContext>
    </LocaleProvider>
  );
}

function WithChannels({ children }: { children: ReactNode }) {
  const channels = useApi("/api/v1/channels", {}, { every: POLL.never, keep: true });
  return (
    <Loaded query={channels}>
      {({ items }) => (
        <ChannelsContext value={items}>
          <StoppedJobs />
          <Suspense>
            {children}
            <GoToAnchor />
          </Suspense>
        </ChannelsContext>
      )}
    </Loaded>
  );
}
