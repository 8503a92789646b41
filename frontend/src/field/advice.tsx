import { CalendarOff, ClockAlert, FileClock } from "lucide-react";
import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { ForWriters } from "@/shell/session";
import { Badge } from "@/ui/content";
import { DialogButton } from "@/ui/dialog";
import { Notice, withCommands } from "@/ui/feedback";
import { LEVEL_FILL, LevelShape } from "@/ui/level";
import { FieldDialog } from "./field-dialog";
import { NextSeason } from "./succession";

type Props = { field: Schemas["Field"] };

/** The field's level, large enough to read at arm's length. */
export function LevelBanner({ field, small }: Props & { small?: boolean }) {
  const { messages, format } = useLocale();
  const { level } = field;
  const icon = small ? "size-7" : "size-10";
  return (
    <div
      className={cn(
        "-mx-px -mt-px flex flex-wrap items-center gap-x-3 gap-y-2 rounded-t-2xl border px-4 sm:px-5",
        small ? "py-2.5" : "py-4",
        level ? LEVEL_FILL[level] : "bg-well text-muted",
      )}
    >
      {level ? <LevelShape level={level} className={icon} /> : <CalendarOff className={icon} />}
      <p
        data-level={level}
        className={cn("flex-auto font-bold tracking-tight", small ? "text-xl" : "text-2xl sm:text-3xl")}
      >
        {level ? messages.levels.risk[level] : messages.levels.outOfSeason}
      </p>
      {field.as_of && (
        <Badge className="bg-card text-ink">
          <FileClock />
          {messages.field.asOf({ date: format.date(field.as_of) })}
        </Badge>
      )}
      {field.stale && (
        <Badge tone="strong">
          <ClockAlert />
          {messages.field.stale}
        </Badge>
      )}
    </div>
  );
}

/** The one thing to say first, what to do about it, and what the level does not speak for. */
export function Advice({ field }: Props) {
  const { messages } = useLocale();
  // While a field is unconfirmed, its last note asks the user to confirm it.
  const [notes, request] = field.confirmed ? [field.notes] : [field.notes.slice(0, -1), field.notes.at(-1)];
  const confirm = (
    <ForWriters>
      <DialogButton variant="primary" size="small" dialog={(close) => <FieldDialog field={field} onClose={close} />}>
        {messages.field.confirm}
      </DialogButton>
    </ForWriters>
  );
  return (
    <>
      <div className="space-y-1.5">
        <p className="text-lg leading-snug font-semibold sm:text-xl">{withCommands(field.headline)}</p>
        {!field.season_of && <p>{withCommands(field.action)}</p>}
        {notes.length > 0 && <p className="caption">{withCommands(notes.join(" "))}</p>}
      </div>
      {field.status === "ended" && <NextSeason field={field} />}
      {request && (
        <Notice className="text-sm" action={confirm}>
          {request}
        </Notice>
      )}
    </>
  );
}

export function useFieldSummary(field: Schemas["Field"]) {
  const { messages, format } = useLocale();
  const planted = field.confirmed && field.planted && messages.field.plantedOn({ date: format.date(field.planted) });
  const { name, estimated } = field.growth_stage ?? {};
  const stage = name && (estimated ? messages.field.estimated({ stage: name }) : name);
  return [field.crop_name, stage, planted].filter(Boolean).join(" · ");
}
