import type { Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { DialogButton } from "@/ui/dialog";
import { Notice, withCommands } from "@/ui/feedback";
import { FieldDialog } from "./field-dialog";
import { NextSeason } from "./succession";

type Props = { field: Schemas["Field"] };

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
