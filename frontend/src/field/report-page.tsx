"use client";

import { Printer } from "lucide-react";
import type { Schemas } from "@/api/client";
import { useApi } from "@/api/hooks";
import { ForPaper } from "@/charts";
import { MISSING } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { MINUTE, monthsBetween, useNow } from "@/lib/time";
import { href } from "@/lib/url";
import { Findings, Simulated } from "@/stations/status";
import { Button } from "@/ui/button";
import { Card, Fact, Facts, Page, Table } from "@/ui/content";
import { Loaded } from "@/ui/feedback";
import { LevelBadge, LEVELS } from "@/ui/level";
import { Month } from "./calendar";
import { FieldDoubts } from "./level-banner";
import { marksOf } from "./marks";
import { WithField } from "./page";
import { useRecords } from "./record-inputs";
import { useRecordText } from "./records";
import { CoverSheet, PRINT_CARD, WaterSheet } from "./report-sheets";
import { LevelLegend } from "./season";
import { ModelSource, Totals } from "./totals";

export function ReportPage() {
  return (
    <WithField>
      {(field) => (
        <ForPaper value>
          <Report field={field} />
        </ForPaper>
      )}
    </WithField>
  );
}

function Report({ field }: { field: Schemas["Field"] }) {
  const { messages, format } = useLocale();
  const t = messages.report;
  const { id, planted, harvest } = field;
  const season = useApi("/api/v1/fields/{id}/season", { path: { id } });
  const station = useApi("/api/v1/stations/{id}", { path: { id: field.station } }).data;
  const records = useRecords(id);
  const describe = useRecordText(field);
  const now = useNow(MINUTE);
  const dates = season.data?.models.flatMap(({ days }) => days.map(({ date }) => date)).sort() ?? [];

  return (
    // As wide as a sheet of A4.
    <div className="mx-auto max-w-[700px]">
      <Page
        title={`${t.title}: ${field.name}`}
        back={{ href: href("/field/", { id }), label: field.name }}
        note={
          <>
            {t.made({ time: format.dateAndClock(now, field.zone) })}
            {station?.simulated && <Simulated />}
          </>
        }
        actions={
          <Button variant="primary" onClick={() => window.print()}>
            <Printer />
            {t.print}
          </Button>
        }
      >
        <Card title={t.summary} action={field.level && <LevelBadge level={field.level} />} className={PRINT_CARD}>
          <FieldDoubts field={field} />
          <Facts>
            <Fact name={messages.field.crop}>{field.crop_name}</Fact>
            <Fact name={messages.field.planted}>{planted ? format.date(planted) : MISSING}</Fact>
            <Fact name={messages.field.harvest}>{harvest ? format.date(harvest) : MISSING}</Fact>
            <Fact name={messages.common.station}>{field.station}</Fact>
            <Fact name={messages.stations.zone}>{field.zone}</Fact>
            <Fact name={messages.stations.wetFrom}>{station ? format.percent(station.wet_rh / 100) : MISSING}</Fact>
          </Facts>
          <div className="space-y-1">
            <p className="font-semibold">{field.headline}</p>
            <p>{[field.action, ...field.notes].join(" ")}</p>
          </div>
          <Findings findings={station?.notices ?? []} />
          <Loaded query={season}>
            {({ models }) => <DayCounts models={models.filter(({ kind }) => kind !== "growth")} />}
          </Loaded>
          <p className="caption">{messages.levels.caveat}</p>
        </Card>
        {dates.length > 0 && <CoverSheet field={field} first={dates[0]!} last={dates.at(-1)!} />}
        <WaterSheet field={field} />
        <Card title={messages.records.title} className={PRINT_CARD}>
          <Loaded query={records}>
            {({ items }) =>
              items.length ? (
                <Table label={messages.records.title} columns={[messages.records.date, t.record, t.details]}>
                  {items.toReversed().map((record) => (
                    <tr key={record.id} className="align-top">
                      <td className="whitespace-nowrap">{format.date(record.date)}</td>
                      <td>{messages.records.kinds[record.kind]}</td>
                      <td className="wrap-anywhere">{[describe(record), record.note].filter(Boolean).join(". ")}</td>
                    </tr>
                  ))}
                </Table>
              ) : (
                <p className="text-muted">{messages.records.none}</p>
              )
            }
          </Loaded>
        </Card>
        {season.data?.models.map((model) => (
          <ModelSheet key={model.id} model={model} records={records.data?.items ?? []} />
        ))}
      </Page>
    </div>
  );
}

function DayCounts({ models }: { models: Schemas["ModelSeason"][] }) {
  const { messages } = useLocale();
  if (!models.length) return null;
  return (
    <Table
      label={messages.report.days}
      columns={[messages.report.days, ...LEVELS.map((level) => messages.levels.name[level])]}
    >
      {models.map(({ id, title, days }) => (
        <tr key={id}>
          <th scope="row" className="font-semibold">
            {title}
          </th>
          {LEVELS.map((level) => (
            <td key={level}>{days.filter((day) => day.level === level).length}</td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

function ModelSheet({ model, records }: { model: Schemas["ModelSeason"]; records: Schemas["Record"][] }) {
  const { days } = model;
  const marks = marksOf(model, records);
  if (!days.length) return null;
  return (
    <Card title={model.title} className={`${PRINT_CARD} break-inside-avoid`}>
      {model.kind !== "growth" && (
        <>
          <div className="grid grid-cols-2 gap-3 sm:grid-cols-4 print:grid-cols-4">
            {monthsBetween(days[0]!.date, days.at(-1)!.date).map((month) => (
              <Month key={month} {...{ month, days, marks }} />
            ))}
          </div>
          <LevelLegend />
        </>
      )}
      <Totals model={model} days={days} marks={marks} height="h-36" />
      <ModelSource model={model} />
    </Card>
  );
}
