import { ChevronLeft, ChevronRight } from "lucide-react";
import type { Schemas } from "@/api/client";
import { useApi } from "@/api/hooks";
import { MISSING } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { Button } from "@/ui/button";
import { Badge, Fact, Facts } from "@/ui/content";
import { Dialog } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { LevelBadge } from "@/ui/level";
import { Hours } from "./hours";
import { useModelScale } from "./model-scale";

type Props = {
  field: Schemas["Field"];
  model: Schemas["ModelSeason"];
  date: string;
  onMove: (date: string) => void;
  onClose: () => void;
};

export function DayDialog({ field, model, date, onMove, onClose }: Props) {
  const { messages, format } = useLocale();
  const t = messages.field;
  const { convert } = useModelScale(model);
  const figure = (value: number | null) => format.number(convert(value), 2);
  const path = { id: field.id, model: model.id, date };
  const detail = useApi("/api/internal/fields/{id}/models/{model}/days/{date}", { path });
  const before = model.days.findLast((day) => day.date < date);
  const after = model.days.find((day) => day.date > date);
  return (
    <Dialog wide title={`${format.weekday(date)} ${format.date(date)}`} note={model.title} onClose={onClose}>
      <Loaded query={detail} skeleton="h-[34rem]">
        {({ verdict, reason, notes, ...day }) => (
          <>
            {verdict && (
              <div className="space-y-2">
                <div className="flex flex-wrap gap-2">
                  <LevelBadge level={verdict.level} />
                  {verdict.in_progress && <Badge>{t.inProgress}</Badge>}
                </div>
                <p>{reason}</p>
                <p className="caption">{notes.join(" ")}</p>
                <Facts className="grid-cols-3">
                  <Fact name={t.dayValue}>{figure(verdict.value)}</Fact>
                  <Fact name={t.runningTotal}>
                    {verdict.at_least ? t.atLeast({ total: figure(verdict.total) }) : figure(verdict.total)}
                  </Fact>
                  {model.wetness && (
                    <Fact name={t.wetHours}>
                      {day.hours.some(({ wet }) => wet !== null) ? day.hours.filter(({ wet }) => wet).length : MISSING}
                    </Fact>
                  )}
                </Facts>
              </div>
            )}
            <Hours day={day} zone={field.zone} wetness={model.wetness} />
          </>
        )}
      </Loaded>
      <div className="flex justify-between gap-2">
        <Button size="small" disabled={!before} onClick={() => before && onMove(before.date)}>
          <ChevronLeft />
          {t.dayBefore}
        </Button>
        <Button size="small" disabled={!after} onClick={() => after && onMove(after.date)}>
          {t.dayAfter}
          <ChevronRight />
        </Button>
      </div>
    </Dialog>
  );
}
