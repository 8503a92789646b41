import { api, type Schemas } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { ErrorNotice, Progress } from "@/ui/feedback";
import { Form, type FormValues, Input, Options, Select } from "@/ui/form";

const ROUTE = "/api/v1/jobs/{name}/backfill";

export function BackfillDialog({ job, onClose }: { job: string; onClose: () => void }) {
  const t = useLocale().messages.pipeline.backfill;
  const mutation = useMutation();
  const stations = useApi("/api/v1/stations", { query: { limit: 1000 } }).data?.items ?? [];
  function start({ text }: FormValues) {
    const body = { from: text("from"), to: text("to"), station: text("station") };
    mutation.send((query) => api.POST(ROUTE, { params: { path: { name: job }, query }, body }), onClose);
  }
  return (
    <Dialog title={`${t.start}: ${job}`} note={t.note} onClose={onClose}>
      <Form mutation={mutation} submit={t.start} onSubmit={start}>
        <Input label={t.from} name="from" type="date" required />
        <Input label={t.to} name="to" type="date" required />
        <Select label={t.station} name="station">
          <option value="">{t.everyStation}</option>
          <Options of={stations.map(({ id }) => ({ id, name: id }))} />
        </Select>
      </Form>
    </Dialog>
  );
}

export function BackfillProgress({ job, backfill }: { job: string; backfill: Schemas["Backfill"] }) {
  const t = useLocale().messages.pipeline.backfill;
  const { send, busy, error } = useMutation();
  const { done, pieces, request: body } = backfill;
  const path = { name: job };
  const retry = () => send((query) => api.POST(ROUTE, { params: { path, query }, body }));
  const cancel = () => send((query) => api.DELETE(ROUTE, { params: { path, query } }));
  return (
    <div className="space-y-3">
      <Progress label={t.progress({ done, pieces })} share={done / pieces} />
      <ErrorNotice error={error} />
      <ForWriters>
        <div className="flex flex-wrap gap-2">
          {backfill.error && (
            <Button size="small" disabled={busy} onClick={retry}>
              {t.retry}
            </Button>
          )}
          <Button size="small" disabled={busy} onClick={cancel}>
            {t.cancel}
          </Button>
        </div>
      </ForWriters>
    </div>
  );
}
