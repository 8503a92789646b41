import { api, type Schemas } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { addDays, dayOf, now } from "@/lib/time";
import { StationInput } from "@/stations/inputs";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { toast } from "@/ui/feedback";
import { Form, type FormValues, Input } from "@/ui/form";

type Props = { field: Schemas["Field"]; onClose: () => void };

/** Moves a field to another station from a date, or takes its last move back. */
export function MoveDialog({ field, onClose }: Props) {
  const { messages, format } = useLocale();
  const t = messages.field.move;
  const mutation = useMutation();
  const path = { id: field.id };
  const today = dayOf(now(), field.zone);
  const first = addDays(field.moves.at(-1)?.date ?? field.planted ?? today, 1);
  const last = field.harvest && field.harvest < today ? field.harvest : today;
  const close = (text: string) => () => {
    onClose();
    toast(text);
  };

  function move({ text }: FormValues) {
    const body = { station: text("station") ?? "", from: text("from") ?? today };
    mutation.send((query) => api.POST("/api/v1/fields/{id}/moves", { params: { path, query }, body }), close(t.done));
  }
  const undo = () =>
    mutation.send(
      (query) => api.DELETE("/api/v1/fields/{id}/moves/last", { params: { path, query } }),
      close(t.undone),
    );

  return (
    <Dialog title={t.title} note={t.note({ station: field.station })} onClose={onClose}>
      {first <= last && (
        <Form mutation={mutation} submit={t.submit} onSubmit={move}>
          <StationInput initial="" except={field.station} />
          <Input label={t.from} name="from" type="date" defaultValue={last} min={first} max={last} required />
        </Form>
      )}
      {first > last && <p>{messages.input.noDayToMove}</p>}
      {field.moves.length > 0 && (
        <div className="space-y-2 border-t pt-3">
          <ul className="caption">
            {field.moves.map(({ date, station }) => (
              <li key={date}>{t.before({ station, date: format.date(date) })}</li>
            ))}
          </ul>
          <Button size="small" disabled={mutation.busy} onClick={undo}>
            {t.undo}
          </Button>
        </div>
      )}
    </Dialog>
  );
}
