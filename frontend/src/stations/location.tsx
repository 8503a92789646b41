/** Where a station is, and whether the weather service may be told. */

import { useState } from "react";
import type { Schemas } from "@/api/client";
import { between, LIMITS } from "@/api/limits";
import { HEIGHT } from "@/i18n/format";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Card, Fact, Facts } from "@/ui/content";
import { DialogButton } from "@/ui/dialog";
import { ErrorNotice } from "@/ui/feedback";
import type { FormValues } from "@/ui/form";
import { NumberInput } from "@/ui/number-input";
import { Edit, useStationUpdate } from "./settings";

type Props = { station: Schemas["Station"] };

const hasForecast = ({ forecast, latitude, longitude }: Schemas["Station"]) =>
  forecast && latitude !== null && longitude !== null;

const readCoordinates = ({ number }: FormValues) => ({ latitude: number("latitude"), longitude: number("longitude") });

/** The water balance and soybean's stages need this. Giving it never turns the forecast on. */
export function Location({ station }: Props) {
  const { messages, format } = useLocale();
  const t = messages.location;
  const forecast = hasForecast(station);
  const height = format.convert(HEIGHT, station.elevation);
  const shownHeight = height === null ? null : Math.round(height);

  function read(entries: FormValues) {
    const typed = entries.number("elevation");
    const elevation = typed === shownHeight ? undefined : typed && Math.round((typed / format.scale(HEIGHT)) * 10) / 10;
    return { ...readCoordinates(entries), elevation, forecast };
  }
  const dialog = (close: () => void) => (
    <Edit
      station={station}
      title={t.title}
      note={forecast ? messages.ahead.privacy : t.kept}
      read={read}
      onClose={close}
    >
      <CoordinateInputs station={station} required={forecast} />
      <NumberInput
        label={`${t.elevation} (${format.unit(HEIGHT)})`}
        hint={t.elevationHint}
        name="elevation"
        {...between(LIMITS.station.elevation, format.scale(HEIGHT))}
        defaultValue={shownHeight}
      />
    </Edit>
  );
  return (
    <Card id="location" title={t.title} note={t.note}>
      {(station.latitude ?? station.longitude ?? station.elevation) !== null && (
        <Facts className="grid-cols-3">
          <Fact name={messages.ahead.latitude}>{format.number(station.latitude, 4)}</Fact>
          <Fact name={messages.ahead.longitude}>{format.number(station.longitude, 4)}</Fact>
          <Fact name={t.elevation}>{format.measure(HEIGHT, station.elevation)}</Fact>
        </Facts>
      )}
      <ForWriters>
        <DialogButton size="small" dialog={dialog}>
          {station.latitude === null ? t.give : t.change}
        </DialogButton>
      </ForWriters>
    </Card>
  );
}

/** While it is off, the hub asks the weather service nothing about the station. */
export function ForecastSwitch({ station }: Props) {
  const t = useLocale().messages.ahead;
  const mutation = useStationUpdate(station.id);
  const on = hasForecast(station);
  const read = (entries: FormValues) => ({ ...readCoordinates(entries), forecast: true });
  const dialog = (close: () => void) => (
    <Edit station={station} title={t.forecast} note={t.privacy} read={read} onClose={close}>
      <CoordinateInputs station={station} required />
    </Edit>
  );
  return (
    <Card title={t.forecast} note={on ? t.privacy : t.off}>
      <ErrorNotice error={mutation.error} />
      <ForWriters>
        {on ? (
          <Button size="small" disabled={mutation.busy} onClick={() => mutation.save({ forecast: false })}>
            {t.turnOff}
          </Button>
        ) : (
          <DialogButton size="small" dialog={dialog}>
            {t.turnOn}
          </DialogButton>
        )}
      </ForWriters>
    </Card>
  );
}

function CoordinateInputs({ station, required }: Props & { required: boolean }) {
  const t = useLocale().messages.ahead;
  const [hasLongitude, setHasLongitude] = useState(station.longitude !== null);
  const input = (name: "latitude" | "longitude") => ({
    label: t[name],
    hint: t[`${name}Hint`],
    name,
    defaultValue: station[name],
    ...between(LIMITS.station[name]),
  });
  return (
    <>
      <NumberInput {...input("latitude")} required={required || hasLongitude} />
      <NumberInput
        {...input("longitude")}
        required={required}
        onChange={({ target }) => setHasLongitude(target.value !== "")}
      />
    </>
  );
}
