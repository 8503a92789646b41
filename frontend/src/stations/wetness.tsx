import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { between, LIMITS } from "@/api/limits";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Badge, Card } from "@/ui/content";
import { Dialog, DialogButton } from "@/ui/dialog";
import { toast } from "@/ui/feedback";
import { Choice, Form, type FormValues, Input } from "@/ui/form";
import { NumberInput } from "@/ui/number-input";
import { Edit } from "./settings";

type Props = { station: Schemas["Station"] };
type DialogProps = Props & { onClose: () => void };

/** How the station tells that leaves are wet, and what it has learnt about its humidity sensor. */
export function Wetness({ station }: Props) {
  const t = useLocale().messages.wetness;
  return (
    <Card title={t.title} action={<Badge>{t.states[station.wet_rule]}</Badge>}>
      <p>{station.wetness}</p>
      <ForWriters>
        <div className="flex flex-wrap gap-2">
          <DialogButton size="small" dialog={(close) => <ThresholdDialog station={station} onClose={close} />}>
            {t.change}
          </DialogButton>
          {station.channels.includes("humidity") && (
            <DialogButton size="small" dialog={(close) => <NewSensorDialog station={station} onClose={close} />}>
              {t.newSensor}
            </DialogButton>
          )}
        </div>
      </ForWriters>
    </Card>
  );
}

const RULES = ["learnt", "by_hand"] as const;

function ThresholdDialog({ station, onClose }: DialogProps) {
  const { messages } = useLocale();
  const t = messages.wetness;
  const [rule, setRule] = useState<(typeof RULES)[number]>(station.wet_rule === "by_hand" ? "by_hand" : "learnt");
  // The humidity has an input only when it is set by hand. Without one it is sent as null, which means learnt.
  const read = ({ number }: FormValues) => ({ wet_rh: number("wet_rh"), wet_leaf: number("wet_leaf") ?? undefined });
  const percent = (name: "wet_rh" | "wet_leaf") => ({
    name,
    defaultValue: station[name],
    required: true,
    ...between(LIMITS.station[name]),
  });
  return (
    <Edit station={station} title={t.change} note={messages.stations.settingsNote} read={read} onClose={onClose}>
      <Choice label={t.rule} options={RULES} name={(each) => t.rules[each]} value={rule} onChange={setRule} />
      <p className="caption">{t.hints[rule]}</p>
      {rule === "by_hand" && <NumberInput label={`${t.humidity} (%)`} {...percent("wet_rh")} />}
      {rule === "learnt" && station.channels.includes("leaf_wetness") && (
        <NumberInput label={`${t.leaf} (%)`} {...percent("wet_leaf")} />
      )}
    </Edit>
  );
}

/** A new sensor is stored as a dated offset of 0: that ends the old one's offset, and starts the learning afresh. */
function NewSensorDialog({ station, onClose }: DialogProps) {
  const { messages } = useLocale();
  const t = messages.wetness;
  const mutation = useMutation();
  const save = ({ text }: FormValues) =>
    mutation.send(
      (query) =>
        api.POST("/api/v1/stations/{id}/calibrations", {
          params: { path: { id: station.id }, query },
          body: { channel: "humidity", offset: 0, since: text("since") ?? "now" },
        }),
      () => {
        toast(t.newSensorSaved);
        onClose();
      },
    );
  return (
    <Dialog title={t.newSensor} note={t.newSensorNote} onClose={onClose}>
      <Form mutation={mutation} submit={messages.common.save} onSubmit={save}>
        <Input label={t.fitted} hint={t.fittedHint} name="since" type="datetime-local" />
      </Form>
    </Dialog>
  );
}
