"use client";

import { BellOff } from "lucide-react";
import { POLL, useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { oneOf, useUrlState } from "@/lib/url";
import { Page } from "@/ui/content";
import { Empty, Loaded } from "@/ui/feedback";
import { Choice } from "@/ui/form";
import { pageNumber, Pager } from "@/ui/pager";
import { AlertCard } from "./alert-card";
import { Delivery, DeliveryProblems } from "./delivery";

const STATES = ["open", "closed"] as const;
const PAGE_SIZE = 10;

export function AlertsPage() {
  const { messages } = useLocale();
  const t = messages.alerts;
  const [url, setUrl] = useUrlState();
  const state = oneOf(STATES, url.get("state")) ?? "open";
  const page = pageNumber(url.get("page"));
  const alerts = useApi(
    "/api/v1/alerts",
    { query: { state, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE } },
    { every: POLL.often },
  );
  return (
    <Page title={messages.pages.alerts}>
      <DeliveryProblems />
      <Choice
        hideLabel
        label={t.which}
        options={STATES}
        name={(each) => t.states[each]}
        value={state}
        onChange={(state) => setUrl({ state, page: null })}
      />
      <div className="grid items-start gap-4 md:grid-cols-[3fr_2fr] lg:gap-5">
        <div className="min-w-0 space-y-4">
          <Loaded query={alerts}>
            {({ items, total }) => (
              <>
                {total === 0 && (
                  <Empty icon={BellOff} title={t.none[state]}>
                    {state === "open" && t.noneNote}
                  </Empty>
                )}
                {items.map((alert) => (
                  <AlertCard key={alert.id} alert={alert} />
                ))}
                <Pager page={page} size={PAGE_SIZE} total={total} onChange={(page) => setUrl({ page: String(page) })} />
              </>
            )}
          </Loaded>
        </div>
        <Delivery />
      </div>
    </Page>
  );
}
