import { useState } from "react";
import type { Channel, ChannelId } from "@/api/channels";
import { api, type Schemas } from "@/api/client";
import { POLL, useApi, useMutation } from "@/api/hooks";
import { between, LIMITS } from "@/api/limits";
import { useLocale } from "@/i18n/locale";
import { parseNumber } from "@/lib/numbers";
import { fromWall } from "@/lib/time";
import { Age } from "@/ui/content";
import { Dialog } from "@/ui/dialog";
import { Loaded, Notice } from "@/ui/feedback";
import { Choice, Form, type FormValues, Input } from "@/ui/form";
import { NumberInput } from "@/ui/number-input";

type Calibration = Schemas["Calibration"];
type SensorValue = Schemas["SensorValue"];

const STARTS = ["first", "now", "time"] as const;
const SCALES = ["counts", "percent"] as const;

export const useUncalibrated = (id: string, every = POLL.seldom) =>
  useApi("/api/internal/stations/{id}/uncalibrated", { path: { id } }, { every });

/** A calibration in words. Two points are shown on the scale that their sensor sends. */
export function useCalibrationText(channel?: Channel, sensor?: SensorValue) {
  const { messages, format } = useLocale();
  const t = messages.calibration;
  function point(counts: number | null) {
    if (counts === null || sensor?.scale !== "percent" || !sensor.counts) return format.number(counts);
    const [zero, full] = sensor.counts;
    return `${format.number(((counts - zero) / (full - zero)) * 100)}\u00a0%`;
  }
  return ({ since, offset, zero, full, per_tip }: Calibration) => {
    if (!channel) return "";
    if (per_tip !== null) return t.eachTip({ amount: format.precise(channel, per_tip) });
    if (offset === null) return t.counts({ zero: point(zero), full: point(full) });
    return offset === 0 && since ? t.newSensor : `${offset > 0 ? "+" : ""}${format.precise(channel, offset)}`;
  };
}

type Props = { station: Schemas["Station"]; calibrations: Calibration[]; onClose: () => void };

export function CalibrationDialog({ channels, calibrations, ...props }: Props & { channels: Channel[] }) {
  const { messages } = useLocale();
  const [chosen, setChosen] = useState<string>();
  const channel = channels.find(({ id }) => id === chosen) ?? channels[0]!;
  const sensors = useUncalibrated(props.station.id, POLL.live);
  return (
    <Dialog title={messages.calibration.add} onClose={props.onClose}>
      <Choice
        label={messages.history.channel}
        options={channels.map(({ id }) => id)}
        name={(id) => channels.find((each) => each.id === id)?.name}
        value={channel.id}
        onChange={setChosen}
      />
      <Loaded query={sensors}>
        {({ items }) => (
          <ChannelForm
            key={channel.id}
            channel={channel}
            sensor={items.find((each) => each.channel === channel.id)}
            calibrations={calibrations.filter((each) => each.channel === channel.id)}
            {...props}
          />
        )}
      </Loaded>
    </Dialog>
  );
}

type ChannelProps = { channel: Channel; sensor?: SensorValue };

function ChannelForm({ station, channel, sensor, calibrations, onClose }: Props & ChannelProps) {
  const { messages, format } = useLocale();
  const t = messages.calibration;
  const mutation = useMutation();
  const describe = useCalibrationText(channel, sensor);
  // A second calibration is usually for a new sensor, whose correction is wrong for the old one's readings.
  const [start, setStart] = useState<(typeof STARTS)[number]>(calibrations.length ? "now" : "first");
  const [time, setTime] = useState("");
  const [chosenScale, setScale] = useState(SCALES.find((each) => each === station.scale) ?? "counts");
  const scale = sensor?.scale ?? chosenScale;
  const hasPoints = channel.calibration === "two_points";

  function effects() {
    if (start === "now" || (start === "time" && !time)) return [t.keepsPast];
    const from = start === "first" ? -Infinity : fromWall(Date.parse(`${time}Z`), station.zone);
    const startOf = ({ since }: Calibration) => (since ? Date.parse(since) : -Infinity);
    const replaced = calibrations.find((each) => startOf(each) === from);
    const next = calibrations.find((each) => startOf(each) > from);
    return [
      start === "first" ? t.correctsPast : t.keepsPast,
      replaced && t.replaces({ calibration: describe(replaced) }),
      next && t.until({ time: format.dateAndClock(startOf(next), station.zone), calibration: describe(next) }),
    ];
  }

  function save({ number }: FormValues) {
    const values = hasPoints
      ? { zero: number("zero"), full: number("full"), scale }
      : { [channel.calibration ?? "offset"]: (number("amount") ?? 0) / format.scale(channel) };
    const body = { channel: channel.id as ChannelId, since: { first: null, now: "now", time }[start], ...values };
    const path = { id: station.id };
    mutation.send(
      (query) => api.POST("/api/v1/stations/{id}/calibrations", { params: { path, query }, body }),
      onClose,
    );
  }

  return (
    <Form mutation={mutation} submit={messages.common.save} onSubmit={save}>
      {sensor && channel.calibration !== "per_tip" && (
        <Notice>
          {sensor.scale === "counts" ? t.rawCount : t.uncalibrated} (<Age time={sensor.time} />
          ):{" "}
          <b>
            {sensor.scale === "counts"
              ? sensor.value
              : `${format.number(format.convert(channel, sensor.value), 2)}\u00a0${format.unit(channel)}`}
          </b>
        </Notice>
      )}
      {hasPoints && !sensor && (
        <Choice label={t.scale} options={SCALES} name={(each) => t.scales[each]} value={scale} onChange={setScale} />
      )}
      {hasPoints ? <Points channel={channel} scale={scale} /> : <Amount channel={channel} />}
      <div className="space-y-1">
        <Choice label={t.holds} options={STARTS} name={(each) => t.starts[each]} value={start} onChange={setStart} />
        <p className="caption" aria-live="polite">
          {effects().filter(Boolean).join(" ")}
        </p>
      </div>
      {start === "time" && (
        <Input
          label={t.time}
          type="datetime-local"
          value={time}
          onChange={({ target }) => setTime(target.value)}
          required
        />
      )}
    </Form>
  );
}

function Points({ channel, scale }: ChannelProps & { scale: (typeof SCALES)[number] }) {
  const t = useLocale().messages.calibration;
  const [typed, setTyped] = useState({ zero: NaN, full: NaN });
  const max = scale === "percent" ? 100 : LIMITS.counts;
  const least = Math.ceil((LIMITS.leastSpread * max) / LIMITS.counts);
  const problem = Math.abs(typed.zero - typed.full) < least ? t.tooClose({ least }) : undefined;
  return (
    <div className="grid grid-cols-2 items-end gap-3">
      {(["zero", "full"] as const).map((name, index) => (
        <NumberInput
          key={name}
          label={channel.points[index]?.name ?? name}
          hint={scale === "percent" ? t.rawPercent : t.rawCount}
          name={name}
          min={0}
          max={max}
          problem={problem}
          onChange={({ target }) => setTyped({ ...typed, [name]: parseNumber(target.value) })}
          required
        />
      ))}
    </div>
  );
}

function Amount({ channel }: ChannelProps) {
  const { messages, format } = useLocale();
  const t = messages.calibration;
  const most = channel.max_offset;
  return (
    <NumberInput
      label={`${most ? t.offset : t.perTip} (${format.unit(channel)})`}
      hint={most ? t.offsetHint : t.perTipHint({ usual: format.precise(channel, channel.per_tip ?? 0) })}
      name="amount"
      {...between(most ? [-most, most] : LIMITS.perTip, format.scale(channel))}
      required
    />
  );
}
