"use client";

import { Pencil, Printer } from "lucide-react";
import type { ReactNode } from "react";
import { Ahead, DryHours } from "@/ahead/cards";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { href, useUrlState } from "@/lib/url";
import { ForWriters } from "@/shell/session";
import { Simulated } from "@/stations/status";
import { StationCard } from "@/today/station-card";
import { Button } from "@/ui/button";
import { CARD, Page } from "@/ui/content";
import { DialogButton } from "@/ui/dialog";
import { ErrorNotice, Loaded } from "@/ui/feedback";
import { Link } from "@/ui/link";
import { Advice, useFieldSummary } from "./advice";
import { FieldDialog } from "./field-dialog";
import { LevelBanner } from "./level-banner";
import { AddRecord } from "./record-dialog";
import { useRecords } from "./record-inputs";
import { Records } from "./records";
import { Season } from "./season";
import { EstimatedStage } from "./stage";
import { PastSeasons, SeasonEnd } from "./succession";
import { Targets } from "./targets";
import { TimelineCard } from "./timeline";
import { WaterCard } from "./water";

/** Draws a page for the field that the URL names, or says why it cannot. */
export function WithField({ children }: { children: (field: Schemas["Field"]) => ReactNode }) {
  const { messages } = useLocale();
  const id = useUrlState()[0].get("id");
  const query = useApi("/api/v1/fields/{id}", id ? { path: { id } } : null, { every: POLL.often });
  if (id && (query.data ? query.error?.status !== 404 : !query.error)) return <Loaded query={query}>{children}</Loaded>;
  return (
    <Page title={messages.field.notShown} back={{ href: "/", label: messages.pages.today }}>
      <ErrorNotice error={query.error} />
    </Page>
  );
}

export function FieldPage() {
  return <WithField>{(field) => <Field key={field.id} field={field} />}</WithField>;
}

function Field({ field }: { field: Schemas["Field"] }) {
  const { messages } = useLocale();
  const { id } = field;
  const season = useApi("/api/v1/fields/{id}/season", { path: { id } });
  const records = useRecords(id);
  const station = useApi("/api/internal/stations/{id}/now", { path: { id: field.station } }, { every: POLL.live });
  const summary = useFieldSummary(field);

  return (
    <Page
      title={field.name}
      back={{ href: "/", label: messages.pages.today }}
      note={
        <>
          {summary}
          {station.data?.simulated && <Simulated />}
        </>
      }
      actions={
        <>
          <ForWriters>
            <DialogButton size="small" dialog={(close) => <FieldDialog field={field} onClose={close} />}>
              <Pencil />
              {messages.field.edit}
            </DialogButton>
          </ForWriters>
          <Button size="small" asChild>
            <Link href={href("/field/report/", { id })}>
              <Printer />
              {messages.report.title}
            </Link>
          </Button>
        </>
      }
    >
      <div className="grid items-start gap-4 lg:gap-5 xl:grid-cols-[1fr_20rem]">
        <div className="min-w-0 space-y-4 lg:space-y-5">
          <div className={CARD}>
            <LevelBanner field={field} station={station.data} small />
            <div className="space-y-4 p-4 sm:p-5">
              <Advice field={field} />
              <DryHours field={field} />
              {field.status === "growing" && (
                <div className="flex flex-wrap gap-2 empty:hidden max-sm:*:flex-1">
                  <AddRecord field={field} kind="spray" />
                  <AddRecord field={field} kind="count" />
                </div>
              )}
            </div>
          </div>
          {field.status === "ended" && <SeasonEnd field={field} />}
          <TimelineCard field={field} />
          <EstimatedStage field={field} />
          <Targets field={field} />
          <Link
            href={href("/pipeline/", { field: id })}
            className="flex min-h-11 w-fit items-center text-sm font-semibold text-brand underline"
          >
            {messages.pipeline.fieldLineage}
          </Link>
          <WaterCard field={field} />
          <Loaded query={season} skeleton="h-96">
            {({ models }) => <Season field={field} models={models} records={records.data?.items ?? []} />}
          </Loaded>
        </div>
        <div className="min-w-0 space-y-4 lg:space-y-5">
          <Ahead field={field} onFieldPage />
          <Loaded query={records}>{({ items }) => <Records field={field} records={items} />}</Loaded>
          <PastSeasons field={field} />
          <Loaded query={station}>{(station) => <StationCard station={station} />}</Loaded>
        </div>
      </div>
    </Page>
  );
}
