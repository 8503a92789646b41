import { Plus } from "lucide-react";
import { useChannels } from "@/api/channels";
import { api, type Schemas } from "@/api/client";
import { type Mutation, useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Card } from "@/ui/content";
import { DialogButton, Remove } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { CalibrationDialog, useCalibrationText, useUncalibrated } from "./calibration-dialog";

type Props = { station: Schemas["Station"] };

export function Calibrations({ station }: Props) {
  const { messages } = useLocale();
  const t = messages.calibration;
  const list = useApi("/api/v1/stations/{id}/calibrations", { path: { id: station.id }, query: { limit: 1000 } });
  // Before its first reading, a station's channels are unknown, so all are offered.
  const channels = useChannels(station.channels.length ? station.channels : undefined).filter(
    (each) => each.calibration,
  );
  const calibrations = list.data?.items;
  const add = calibrations && channels.length > 0 && (
    <ForWriters>
      <DialogButton
        size="small"
        dialog={(close) => <CalibrationDialog {...{ station, channels, calibrations }} onClose={close} />}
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
  const { id, since } = calibration;
  const [channel] = useChannels([calibration.channel]);
  const sensor = useUncalibrated(station.id).data?.items.find((each) => each.channel === calibration.channel);
  const describe = useCalibrationText(channel, sensor);
  if (!channel) return null;
  const title = `${channel.name}: ${describe(calibration)}`;
  const start = since ? t.since({ time: format.dateAndClock(since, station.zone) }) : t.always;
  const path = { id: station.id, calibration: id };
  const remove = (send: Mutation["send"]) =>
    send((query) => api.DELETE("/api/v1/stations/{id}/calibrations/{calibration}", { params: { path, query } }));
  return (
    <li className="flex items-center justify-between gap-3 py-2">
      <div>
        <p className="font-semibold">{title}</p>
        <p className="caption">{start}</p>
      </div>
      <ForWriters>
        <Remove title={title} note={`${start}. ${t.removeNote}`} onConfirm={remove} />
      </ForWriters>
    </li>
  );
}
