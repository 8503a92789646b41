import { ArrowRightLeft, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { type Mutation, useApi, useMutation } from "@/api/hooks";
import { LIMITS } from "@/api/limits";
import { useLocale } from "@/i18n/locale";
import { href } from "@/lib/url";
import { StationInput } from "@/stations/inputs";
import { Confirm, Dialog, DialogButton } from "@/ui/dialog";
import { Loaded, toast } from "@/ui/feedback";
import { Form, type FormValues, Input, NOT_BLANK, Options, Select } from "@/ui/form";
import { CropChoices, readCropChoices } from "./crop-choices";
import { MoveDialog } from "./move-dialog";
import { StageSelect } from "./record-inputs";
import { SeasonDates } from "./season-dates";

type Props = { field?: Schemas["Field"]; next?: boolean; onClose: () => void };

/** Adds a field, or with `field` confirms or edits it, or with `next` starts its next season. */
export function FieldDialog({ field, next, onClose }: Props) {
  const { messages } = useLocale();
  const t = messages.field;
  const crops = useApi("/api/v1/crops", { query: { limit: 1000 } });
  const title = !field ? t.add : next ? messages.seasons.next : field.confirmed ? t.edit : t.confirm;
  const note = next ? messages.seasons.nextNote : field?.confirmed ? undefined : t.confirmNote;
  return (
    <Dialog title={title} note={note} onClose={onClose}>
      <Loaded query={crops}>{({ items }) => <FieldForm crops={items} {...{ field, next, onClose }} />}</Loaded>
      {field?.confirmed && !next && (
        <div>
          <DialogButton
            variant="ghost"
            size="small"
            className="w-full"
            dialog={() => <MoveDialog field={field} onClose={onClose} />}
          >
            <ArrowRightLeft />
            {t.move.title}
          </DialogButton>
          <DeleteField field={field} />
        </div>
      )}
    </Dialog>
  );
}

function FieldForm({ field, next, crops, onClose }: Props & { crops: Schemas["Crop"][] }) {
  const { messages } = useLocale();
  const t = messages.field;
  const router = useRouter();
  const mutation = useMutation();
  const [cropId, setCropId] = useState(field?.crop ?? "");
  const crop = crops.find(({ id }) => id === cropId);

  function save(entries: FormValues) {
    const given = (name: string) => entries.text(name) ?? "";
    const station = given("station");
    const body = {
      name: given("name"),
      crop: cropId,
      planted: given("planted"),
      harvest: given("harvest"),
      stage: entries.text("stage") ?? undefined,
      ...(crop && readCropChoices(crop, entries)),
    };
    if (field && next) {
      mutation.send(
        (query) =>
          api.POST("/api/v1/fields/{id}/seasons", {
            params: { path: { id: field.id }, query },
            body: { ...body, station },
          }),
        () => {
          onClose();
          toast(messages.seasons.started);
        },
      );
    } else if (field) {
      // A station is for the whole season, so sending the same one again would undo the field's moves.
      const change = station === field.station ? body : { ...body, station };
      mutation.send(
        (query) => api.PATCH("/api/v1/fields/{id}", { params: { path: { id: field.id }, query }, body: change }),
        onClose,
      );
    } else {
      mutation.send(
        (query) => api.POST("/api/v1/fields", { params: { query }, body: { ...body, station } }),
        ({ id }) => router.push(href("/field/", { id })),
      );
    }
  }

  return (
    <Form mutation={mutation} submit={messages.common.save} onSubmit={save}>
      <Input
        label={t.name}
        name="name"
        defaultValue={field?.name}
        maxLength={LIMITS.name}
        pattern={NOT_BLANK}
        required
      />
      <Select
        label={t.crop}
        hint={crop?.limits}
        value={crop?.id ?? ""}
        onChange={(event) => setCropId(event.target.value)}
        required
      >
        <option value="" hidden />
        <Options of={crops} />
      </Select>
      <SeasonDates field={field} next={next} />
      {crop && !field?.confirmed && <StageSelect key={`stage ${crop.id}`} crop={crop} stage={null} />}
      {crop && <CropChoices key={crop.id} crop={crop} field={field} />}
      {field?.confirmed === false ? (
        <input type="hidden" name="station" value={field.station} />
      ) : (
        <StationInput initial={field?.station} hint={field && !next ? t.wholeSeason : undefined} />
      )}
    </Form>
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
