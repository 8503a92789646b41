"use client";

import { FileUp, FlaskConical, Plus, SearchX } from "lucide-react";
import { Fragment } from "react";
import { Ahead } from "@/ahead/cards";
import type { Schemas } from "@/api/client";
import { POLL, useApi } from "@/api/hooks";
import { FieldDialog } from "@/field/field-dialog";
import { useLocale } from "@/i18n/locale";
import { oneOf, useUrlState } from "@/lib/url";
import { ForWriters } from "@/shell/session";
import { asStoppedJob } from "@/shell/stopped-jobs";
import { Findings } from "@/stations/status";
import { Button } from "@/ui/button";
import { Card, Code, Page } from "@/ui/content";
import { DialogButton } from "@/ui/dialog";
import { Empty, Loaded } from "@/ui/feedback";
import { Choice, Search } from "@/ui/form";
import { LEVEL_TEXT, LEVELS, LevelShape } from "@/ui/level";
import { Link } from "@/ui/link";
import { pageNumber, Pager } from "@/ui/pager";
import { FieldCard } from "./field-card";
import { FirstSteps } from "./first-steps";
import { LastDay, StationCard } from "./station-card";

const PAGE_SIZE = 10;
// Up to this many fields are shown in full, and need no search.
const MAX_DETAILED_FIELDS = 3;

type Props = { today: Schemas["Today"] };

function useFilter() {
  const [url, setUrl] = useUrlState();
  return {
    q: url.get("q") ?? "",
    level: oneOf(LEVELS, url.get("level")),
    page: pageNumber(url.get("page")),
    setUrl,
  };
}

export function TodayPage() {
  const { messages } = useLocale();
  const { q, level, page } = useFilter();
  const query = { q, level, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
  const today = useApi("/api/internal/today", { query }, { every: POLL.live, keep: true });
  // While a cleared search loads, its results are still up, and they may be few or none.
  const isFiltered = !!(q || level || page > 1 || today.isLoading);
  const many = isFiltered || (today.data?.fields.total ?? 0) > MAX_DETAILED_FIELDS;
  const empty = !many && today.data?.stations.length === 0;
  const add = (
    <ForWriters>
      <DialogButton
        variant="ghost"
        size="small"
        className="-my-1.5 -mr-3"
        dialog={(close) => <FieldDialog onClose={close} />}
      >
        <Plus />
        {messages.field.add}
      </DialogButton>
    </ForWriters>
  );
  return (
    <Page title={empty ? messages.welcome.title : messages.pages.today} actions={today.data && !empty && add}>
      <Loaded query={today} skeleton="h-96">
        {(today) => (
          <>
            <Findings findings={today.notices.filter((notice) => !asStoppedJob(notice))} />
            {empty && <p className="max-w-2xl text-lg">{messages.welcome.intro}</p>}
            <ForWriters>{!isFiltered && <FirstSteps today={today} />}</ForWriters>
            {empty ? <OtherStarts /> : many ? <ManyFields today={today} /> : <FewFields today={today} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function FewFields({ today: { fields, stations } }: Props) {
  const alone = fields.total === 1;
  return (
    <div className="grid items-start gap-4 md:grid-cols-[3fr_2fr] lg:gap-5">
      <div className="min-w-0 space-y-4 empty:hidden lg:space-y-5">
        {fields.items.map((field) => (
          <Fragment key={field.id}>
            <FieldCard field={field} station={stations.find(({ id }) => id === field.station)} brief={false} />
            {alone && <Ahead field={field} />}
          </Fragment>
        ))}
      </div>
      <div className="min-w-0 space-y-4 lg:space-y-5">
        {stations.map((station) => (
          <Fragment key={station.id}>
            <StationCard station={station} />
            <LastDay station={station} />
          </Fragment>
        ))}
      </div>
    </div>
  );
}

function ManyFields({ today: { fields, levels, stations } }: Props) {
  const { messages, format } = useLocale();
  const { q, level, page, setUrl } = useFilter();
  const counts = { ...levels, all: Object.values(levels).reduce((sum, count) => sum + count) };
  const stationsWithoutField = stations.filter(({ id }) => !fields.items.some(({ station }) => station === id));
  return (
    <>
      <div className="flex flex-wrap gap-3">
        <Search label={messages.today.search} value={q} onChange={(q) => setUrl({ q, page: null })} />
        <Choice
          hideLabel
          label={messages.today.filter}
          options={["all", ...LEVELS] as const}
          value={level ?? "all"}
          onChange={(level) => setUrl({ level: level === "all" ? null : level, page: null })}
          name={(each) => (
            <>
              {each !== "all" && <LevelShape level={each} className={LEVEL_TEXT[each]} />}
              {each === "all" ? messages.today.all : messages.levels.name[each]}{" "}
              <span className="font-normal tabular-nums">{format.number(counts[each])}</span>
            </>
          )}
        />
      </div>
      {fields.total === 0 && <Empty icon={SearchX} title={messages.common.noMatch} />}
      <div className="grid items-start gap-4 md:grid-cols-2 lg:gap-5">
        {fields.items.map((field) => (
          <FieldCard key={field.id} field={field} station={stations.find(({ id }) => id === field.station)} brief />
        ))}
        {stationsWithoutField.map((station) => (
          <StationCard key={station.id} station={station} />
        ))}
      </div>
      <Pager page={page} size={PAGE_SIZE} total={fields.total} onChange={(page) => setUrl({ page: String(page) })} />
    </>
  );
}

const ICON = "size-10 rounded-xl bg-brand-soft p-2 text-brand";

/** What an empty hub offers besides a station. */
function OtherStarts() {
  const { messages } = useLocale();
  const t = messages.welcome;
  return (
    <div className="grid gap-4 lg:grid-cols-2 lg:gap-5">
      <Card title={t.import} action={<FileUp className={ICON} />}>
        <p className="text-muted">{t.importNote}</p>
        <Button variant="primary" asChild>
          <Link href="/import/">{t.importButton}</Link>
        </Button>
      </Card>
      <Card title={t.demo} action={<FlaskConical className={ICON} />}>
        <p className="text-muted">{t.demoNote}</p>
        <Code>dewline demo --port 8001</Code>
      </Card>
    </div>
  );
}
