import { Check, Sprout } from "lucide-react";
import { api, type Schemas } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { ErrorNotice, Notice, toast } from "@/ui/feedback";
import { AddRecord } from "./record-dialog";

/** A stage that is only estimated. One tap records it, for the day that it was estimated for. */
export function EstimatedStage({ field }: { field: Schemas["Field"] }) {
  const { messages } = useLocale();
  const t = messages.field;
  const mutation = useMutation();
  const stage = field.growth_stage;
  if (!stage?.estimated) return null;

  const date = field.as_of ?? undefined;
  const body = { kind: "stage", stage: stage.id, date } as const;
  const confirm = () =>
    mutation.send(
      (query) => api.POST("/api/v1/fields/{id}/records", { params: { path: { id: field.id }, query }, body }),
      () => toast(messages.records.saved.stage),
    );
  const buttons = (
    <ForWriters>
      <div className="flex flex-wrap gap-2">
        <Button size="small" variant="primary" disabled={mutation.busy} onClick={confirm}>
          <Check />
          {t.confirmStage}
        </Button>
        <AddRecord field={field} kind="stage" date={date}>
          {t.otherStage}
        </AddRecord>
      </div>
    </ForWriters>
  );
  return (
    <>
      <Notice icon={Sprout} className="text-sm" action={buttons}>
        {stage.reason}
      </Notice>
      <ErrorNotice error={mutation.error} />
    </>
  );
}
