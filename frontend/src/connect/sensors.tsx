import { useChannels } from "@/api/channels";
import { api, type Schemas } from "@/api/client";
import { POLL, useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { Card } from "@/ui/content";
import { toast } from "@/ui/feedback";
import { Form, type FormValues, Select } from "@/ui/form";

/** The station's `columns` with a channel read from `key`. Humidity then follows the temperature's sensor. */
function withChoice(columns: string | null, channel: string, key: string) {
  const replaced = channel === "temperature" ? [channel, "humidity"] : [channel];
  const kept = (columns ?? "").split(",").filter((each) => {
    const [name, role] = each.split(/[=:]/).map((part) => part.trim());
    return role && name !== key && !replaced.includes(role);
  });
  return [...kept, `${key}=${channel}`].join(",");
}

/** Which of a console's sensors are read. Shows nothing unless there is a choice to make. */
export function ConsoleSensors({ station: { id, columns } }: { station: Schemas["StationNow"] }) {
  const { messages, format } = useLocale();
  const t = messages.connect;
  const arrival = useApi("/api/internal/stations/{id}/arrival", { path: { id } }, { every: POLL.often }).data;
  const choices = (arrival?.console ?? []).filter(
    ({ channel, chosen, sensors }) => channel !== "humidity" && (sensors.length > 1 || !chosen),
  );
  const channels = useChannels(choices.map(({ channel }) => channel));
  const mutation = useMutation();
  const save = ({ text }: FormValues) => {
    const body = { columns };
    for (const { channel } of choices) {
      const key = text(channel);
      if (key) body.columns = withChoice(body.columns, channel, key);
    }
    mutation.send(
      (query) => api.PATCH("/api/v1/stations/{id}", { params: { path: { id }, query }, body }),
      () => toast(t.saved),
    );
  };

  if (!choices.length) return null;
  return (
    <Card title={t.sensors} note={t.sensorsNote}>
      <Form mutation={mutation} submit={t.sensorsSave} onSubmit={save}>
        {choices.map(({ channel: channelId, chosen, sensors }) => {
          const channel = channels.find((each) => each.id === channelId);
          if (!channel) return null;
          const nameOf = ({ kind, number, heard, value }: Schemas["ConsoleSensor"]) => {
            const name = kind === "extra" ? t.extra({ number: number ?? 1 }) : t.kinds[kind];
            if (!heard) return `${name}: ${t.silentSensor}`;
            return value === null ? name : `${name}: ${format.measure(channel, value)}`;
          };
          return (
            <Select
              key={`${channelId} ${chosen}`}
              label={channelId === "temperature" ? t.air : channel.name}
              name={channelId}
              defaultValue={chosen ?? ""}
            >
              {!chosen && <option value="">{t.noSensor}</option>}
              {sensors.map((sensor) => (
                <option key={sensor.key} value={sensor.key}>
                  {nameOf(sensor)}
                </option>
              ))}
            </Select>
          );
        })}
      </Form>
    </Card>
  );
}
