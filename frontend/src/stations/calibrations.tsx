import { Plus } from "lucide-react";
import { useState } from "react";
import { type Channel, type ChannelId, useChannels, valueOf } from "@/api/channels";
import { api, type Schemas } from "@/api/client";
import { type Mutation, POLL, useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Age, Card } from "@/ui/content";
import { Dialog, DialogButton, Remove } from "@/ui/dialog";
import { Loaded, Notice } from "@/ui/feedback";
import { Choice, Form, type FormValues, Input } from "@/ui/form";

type Props = { station: Schemas["Station"] };

export function Calibrations({ station }: Props) {
  const { messages } = useLocale();
  const t = messages.calibration;
  const list = useApi("/api/v1/stations/{id}/calibrations", { path: { id: station.id }, query: { limit: 1000 } });
  // Before its first reading, a station's channels are unknown, so all are offered.
  const channels = useChannels(station.channels.length ? station.channels : undefined).filter(
    (each) => each.calibration,
  );
  const add = channels.length > 0 && (
    <ForWriters>
      <DialogButton
        size="small"
        dialog={(close) => <CalibrationDialog station={station} channels={channels} onClose={close} />}
      >
        <Plus />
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
                <Row key={each.id} station={station} calibration={each} />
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

function Row({ station, calibration }: Props & { calibration: Schemas["Calibration"] }) {
  const { messages, format } = useLocale();
  const t = messages.calibration;
  const { id, since, offset, zero, full, per_tip } = calibration;
  const [channel] = useChannels([calibration.channel]);
  if (!channel) return null;
  const describe = () => {
    if (per_tip !== null) return t.eachTip({ amount: format.precise(channel, per_tip) });
    if (offset === null) return t.counts({ zero: format.number(zero), full: format.number(full) });
    return offset === 0 && since ? t.newSensor : `${offset > 0 ? "+" : ""}${format.precise(channel, offset)}`;
  };
  const title = `${channel.name}: ${describe()}`;
  const path = { id: station.id, calibration: id };
  const remove = (send: Mutation["send"]) =>
    send((query) => api.DELETE("/api/v1/stations/{id}/calibrations/{calibration}", { params: { path, query } }));
  return (
    <li className="flex items-center justify-between gap-3 py-2">
      <div>
        <p className="font-semibold">{title}</p>
        <p className="caption">{since ? t.since({ time: format.dateAndClock(since, station.zone) }) : t.always}</p>
      </div>
      <ForWriters>
        <Remove title={title} note={t.removeNote} onConfirm={remove} />
      </ForWriters>
    </li>
  );
}

function CalibrationDialog({ station, channels, onClose }: Props & { channels: Channel[]; onClose: () => void }) {
  const { messages, format } = useLocale();
  const t = messages.calibration;
  const mutation = useMutation();
  const [chosen, setChosen] = useState<string>();
  const channel = channels.find(({ id }) => id === chosen) ?? channels[0]!;
  const path = { id: station.id };
  const latest = useApi("/api/v1/stations/{id}/latest", station.last_reading ? { path } : null, {
    every: POLL.live,
  }).data;
  const inCounts = channel.calibration === "two_points";
  const perTip = channel.calibration === "per_tip";

  function save({ text, number }: FormValues) {
    const values = inCounts
      ? { zero: number("zero"), full: number("full") }
      : { [perTip ? "per_tip" : "offset"]: (number("amount") ?? 0) / format.scale(channel) };
    const body = { channel: channel.id as ChannelId, since: text("since"), ...values };
    mutation.send(
      (query) =>
        api.POST("/api/v1/stations/{id}/calibrations", { params: { path, query: { ...query, replace: false } }, body }),
      onClose,
    );
  }

  return (
    <Dialog title={t.add} onClose={onClose}>
      <Form mutation={mutation} submit={messages.common.save} onSubmit={save}>
        <Choice
          label={messages.history.channel}
          options={channels.map(({ id }) => id)}
          name={(id) => channels.find((each) => each.id === id)?.name}
          value={channel.id}
          onChange={setChosen}
        />
        {latest && !perTip && (
          <Notice>
            {inCounts ? t.rawCount : messages.stations.lastReading} (<Age time={latest.time} />
            ):{" "}
            <b>
              {inCounts
                ? format.number(valueOf(latest, `${channel.id}_raw`))
                : format.measure(channel, valueOf(latest, channel.id))}
            </b>
          </Notice>
        )}
        {inCounts ? (
          <div key={channel.id} className="grid grid-cols-2 items-end gap-3">
            {channel.points.map(({ id, name }, index) => (
              <Input
                key={id}
                label={name}
                hint={t.rawCount}
                name={index ? "full" : "zero"}
                type="number"
                min={0}
                required
              />
            ))}
          </div>
        ) : (
          <Input
            key={channel.id}
            label={`${perTip ? t.perTip : t.offset} (${format.unit(channel)})`}
            hint={perTip ? t.perTipHint({ usual: format.precise(channel, channel.per_tip ?? 0) }) : t.offsetHint}
            name="amount"
            type="number"
            step="any"
            required
          />
        )}
        <Input label={t.from} hint={t.fromHint} name="since" type="datetime-local" />
      </Form>
    </Dialog>
  );
}
