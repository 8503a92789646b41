import type { ReactNode } from "react";
import { api, type Schemas } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ZoneOffer } from "@/import/reread";
import { oneOf } from "@/lib/url";
import { ForWriters } from "@/shell/session";
import { Card, Disclosure, Fact, Facts } from "@/ui/content";
import { Dialog, DialogButton } from "@/ui/dialog";
import { Form, type FormValues, Input, Select } from "@/ui/form";
import { ZoneInput } from "./inputs";
import { RenameOrDelete } from "./lifecycle";

type Props = { station: Schemas["Station"] };

export function useStationUpdate(id: string) {
  const mutation = useMutation();
  const save = (body: Schemas["StationChange"], then?: () => void) =>
    mutation.send((query) => api.PATCH("/api/v1/stations/{id}", { params: { path: { id }, query }, body }), then);
  return { ...mutation, save };
}

type EditProps = Props & { title: string; note?: string; read: (entries: FormValues) => Schemas["StationChange"] };

/** A dialog that changes some of a station's settings. It sends only what `read` gives, and the rest stay. */
export function Edit({
  station,
  title,
  note,
  read,
  onClose,
  children,
}: EditProps & { onClose: () => void; children: ReactNode }) {
  const { messages } = useLocale();
  const mutation = useStationUpdate(station.id);
  return (
    <Dialog title={title} note={note} onClose={onClose}>
      <Form
        mutation={mutation}
        submit={messages.common.save}
        onSubmit={(entries) => mutation.save(read(entries), onClose)}
      >
        {children}
      </Form>
    </Dialog>
  );
}

export function StationSettings({ station }: Props) {
  const { messages } = useLocale();
  const t = messages.stations;
  const read = ({ text }: FormValues) => ({
    zone: text("zone") ?? undefined,
    columns: text("columns"),
    units: oneOf(["c", "f"], text("units")) ?? null,
    scale: oneOf(["counts", "percent"], text("scale")) ?? null,
  });
  const dialog = (close: () => void) => (
    <Edit station={station} title={t.settings} note={t.settingsNote} read={read} onClose={close}>
      <ZoneInput defaultValue={station.zone} required />
      <Disclosure title={t.otherSketch}>
        <div className="space-y-4">
          <Input
            label={messages.import.options.columns}
            hint={messages.import.hints.columns}
            name="columns"
            maxLength={200}
            autoCapitalize="none"
            defaultValue={station.columns ?? ""}
          />
          <Select label={messages.import.options.units} name="units" defaultValue={station.units ?? ""}>
            <option value="">{messages.import.automatic}</option>
            <option value="c">°C</option>
            <option value="f">°F</option>
          </Select>
          <Select label={messages.import.options.scale} name="scale" defaultValue={station.scale ?? ""}>
            <option value="">{messages.import.automatic}</option>
            <option value="counts">{messages.import.scales.counts}</option>
            <option value="percent">{messages.import.scales.percent}</option>
          </Select>
        </div>
      </Disclosure>
    </Edit>
  );
  const edit = (
    <ForWriters>
      <DialogButton size="small" dialog={dialog}>
        {messages.common.edit}
      </DialogButton>
    </ForWriters>
  );
  return (
    <Card title={t.settings} action={edit}>
      <Facts className="grid-cols-1 sm:grid-cols-1">
        <Fact name={t.zone}>{station.zone}</Fact>
      </Facts>
      <ForWriters>
        <ZoneOffer station={station} />
        <RenameOrDelete id={station.id} />
      </ForWriters>
    </Card>
  );
}
