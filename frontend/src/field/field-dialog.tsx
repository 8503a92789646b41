import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { type Mutation, useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { href, oneOf } from "@/lib/url";
import { StationInput } from "@/stations/inputs";
import { Confirm, Dialog } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { Form, type FormValues, Input, Select } from "@/ui/form";

const USES = ["grain", "seed"] as const;

type Props = { field?: Schemas["Field"]; onClose: () => void };

/** Adds a field, or with `field` confirms or edits it. */
export function FieldDialog({ field, onClose }: Props) {
  const { messages } = useLocale();
  const t = messages.field;
  const crops = useApi("/api/v1/crops", { query: { limit: 1000 } });
  const title = !field ? t.add : field.confirmed ? t.edit : t.confirm;
  return (
    <Dialog title={title} note={field?.confirmed ? undefined : t.confirmNote} onClose={onClose}>
      <Loaded query={crops}>{({ items }) => <FieldForm field={field} crops={items} onClose={onClose} />}</Loaded>
      {field?.confirmed && <DeleteField field={field} />}
    </Dialog>
  );
}

function FieldForm({ field, crops, onClose }: Props & { crops: Schemas["Crop"][] }) {
  const { messages } = useLocale();
  const t = messages.field;
  const router = useRouter();
  const mutation = useMutation();
  const [cropId, setCropId] = useState(field?.crop ?? "");
  const crop = crops.find(({ id }) => id === cropId);

  function save({ text }: FormValues) {
    const given = (name: string) => text(name) ?? "";
    const body = {
      name: given("name"),
      station: given("station"),
      crop: cropId,
      planted: given("planted"),
      harvest: given("harvest"),
      stage: text("stage"),
      use: oneOf(USES, text("use")),
    };
    if (field) {
      mutation.send(
        (query) => api.PATCH("/api/v1/fields/{id}", { params: { path: { id: field.id }, query }, body }),
        onClose,
      );
    } else {
      mutation.send(
        (query) => api.POST("/api/v1/fields", { params: { query }, body }),
        ({ id }) => router.push(href("/field/", { id })),
      );
    }
  }

  return (
    <Form mutation={mutation} submit={messages.common.save} onSubmit={save}>
      <Input label={t.name} name="name" defaultValue={field?.name} maxLength={200} required />
      <Select
        label={t.crop}
        hint={crop?.limits}
        value={crop?.id ?? ""}
        onChange={(event) => setCropId(event.target.value)}
        required
      >
        <option value="" hidden />
        {crops.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
      <div className="grid grid-cols-2 items-end gap-3">
        <Input label={t.planted} name="planted" type="date" defaultValue={field?.planted ?? ""} required />
        <Input label={t.harvest} name="harvest" type="date" defaultValue={field?.harvest ?? ""} required />
      </div>
      {crop && <StageSelect key={crop.id} crop={crop} stage={crop.id === field?.crop ? field.stage : null} />}
      {crop?.has_uses && (
        <Select label={t.use} name="use" defaultValue={field?.use}>
          {USES.map((use) => (
            <option key={use} value={use}>
              {t.uses[use]}
            </option>
          ))}
        </Select>
      )}
      {field?.confirmed === false ? (
        <input type="hidden" name="station" value={field.station} />
      ) : (
        <StationInput initial={field?.station} />
      )}
    </Form>
  );
}

export function StageSelect({ crop, stage }: { crop: Schemas["Crop"]; stage: string | null }) {
  const { messages } = useLocale();
  if (!crop.stages.length) return null;
  return (
    <Select label={messages.field.stage} name="stage" defaultValue={stage ?? ""}>
      <option value="">{messages.field.noStage}</option>
      {crop.stages.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}

function DeleteField({ field: { id, name } }: { field: Schemas["Field"] }) {
  const { messages } = useLocale();
  const router = useRouter();
  // No refresh: every request of the deleted field's page would get a 404.
  const remove = (send: Mutation["send"]) =>
    send(
      (query) => api.DELETE("/api/v1/fields/{id}", { params: { path: { id }, query } }),
      () => router.replace("/"),
      { refresh: false },
    );
  return (
    <Confirm
      variant="ghost"
      size="small"
      className="w-full text-high"
      title={messages.field.deleteTitle({ name })}
      note={messages.field.deleteNote}
      submit={messages.field.delete}
      onConfirm={remove}
    >
      <Trash2 />
      {messages.field.delete}
    </Confirm>
  );
}
