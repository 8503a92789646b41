import { Undo2 } from "lucide-react";
import { useState } from "react";
import { useChannels } from "@/api/channels";
import { api, type Schemas } from "@/api/client";
import { type Mutation, useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { DAY, dayOf, toWall } from "@/lib/time";
import { ForWriters } from "@/shell/session";
import { Card, Disclosure } from "@/ui/content";
import { Confirm, Dialog, DialogButton } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { Form, type FormValues, Input, Select } from "@/ui/form";

type Props = { station: Schemas["Station"] };

/** The days on which a failed sensor's values are struck out. */
export function Exclusions({ station }: Props) {
  const t = useLocale().messages.exclusions;
  const list = useApi("/api/v1/stations/{id}/exclusions", { path: { id: station.id }, query: { limit: 1000 } });
  const add = station.channels.length > 0 && (
    <ForWriters>
      <DialogButton size="small" dialog={(close) => <ExclusionDialog station={station} onClose={close} />}>
        {t.add}
      </DialogButton>
    </ForWriters>
  );
  return (
    <Card title={t.title} note={t.note} action={add}>
      <Loaded query={list}>
        {({ items }) =>
          items.length ? (
            <ul className="divide-y">
              {items.map((each) => (
                <Row key={each.id} station={station} exclusion={each} />
              ))}
            </ul>
          ) : (
            <p>{t.none}</p>
          )
        }
      </Loaded>
    </Card>
  );
}

function Row({ station: { id, zone }, exclusion }: Props & { exclusion: Schemas["Exclusion"] }) {
  const { messages, format } = useLocale();
  const [channel] = useChannels([exclusion.channel]);
  if (!channel) return null;
  const { from, to } = exclusion;
  // The command line can strike out part of a day.
  const wholeDays = [from, to ?? from].every((time) => toWall(Date.parse(time), zone) % DAY === 0);
  const write = wholeDays ? format.date : format.dateAndClock;
  const days = to
    ? [...new Set([write(from, zone), write(Date.parse(to) - (wholeDays ? 1 : 0), zone)])].join(" – ")
    : messages.calibration.since({ time: write(from, zone) });
  const path = { id, exclusion: exclusion.id };
  const undo = (send: Mutation["send"]) =>
    send((query) => api.DELETE("/api/v1/stations/{id}/exclusions/{exclusion}", { params: { path, query } }));
  const title = `${messages.import.undo}: ${channel.name}, ${days}`;
  return (
    <li className="flex items-start justify-between gap-3 py-2">
      <div className="min-w-0">
        <p className="font-semibold">{channel.name}</p>
        <p className="caption">{days}</p>
        <Disclosure title={messages.report.details}>
          <p className="text-sm">{exclusion.summary}</p>
        </Disclosure>
      </div>
      <ForWriters>
        <Confirm
          size="small"
          className="shrink-0"
          aria-label={title}
          title={title}
          note={messages.exclusions.undoNote}
          submit={messages.import.undo}
          onConfirm={undo}
        >
          <Undo2 />
          {messages.import.undo}
        </Confirm>
      </ForWriters>
    </li>
  );
}

function ExclusionDialog({ station, onClose }: Props & { onClose: () => void }) {
  const { messages } = useLocale();
  const t = messages.exclusions;
  const mutation = useMutation();
  const channels = useChannels(station.channels);
  const [first, setFirst] = useState("");
  const latest = station.last_reading ? dayOf(Date.parse(station.last_reading), station.zone) : undefined;
  function save({ text }: FormValues) {
    const body = { channel: text("channel") ?? "", from: first, to: text("last") };
    const path = { id: station.id };
    mutation.send((query) => api.POST("/api/v1/stations/{id}/exclusions", { params: { path, query }, body }), onClose);
  }
  return (
    <Dialog title={t.add} note={t.addNote} onClose={onClose}>
      <Form mutation={mutation} submit={t.submit} onSubmit={save}>
        <Select label={messages.history.channel} name="channel" required>
          <option value="">{messages.import.choose}</option>
          {channels.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
        <Input label={t.first} type="date" max={latest} onChange={({ target }) => setFirst(target.value)} required />
        <Input label={t.last} name="last" type="date" hint={t.lastHint} min={first} />
      </Form>
    </Dialog>
  );
}
