/** Renaming and deleting a station. Both leave its page's address behind, so neither refreshes that page. */

import { Pencil, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { api } from "@/api/client";
import { POLL, useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { href } from "@/lib/url";
import { Button } from "@/ui/button";
import { Dialog, DialogButton } from "@/ui/dialog";
import { Loaded, Notice } from "@/ui/feedback";
import { Form, type FormValues } from "@/ui/form";
import { StationIdInput } from "./inputs";

type Props = { id: string; onClose: () => void };

export function RenameOrDelete({ id }: { id: string }) {
  const t = useLocale().messages.stations;
  return (
    <div className="flex flex-wrap gap-2">
      <DialogButton size="small" dialog={(close) => <RenameDialog id={id} onClose={close} />}>
        <Pencil />
        {t.rename}
      </DialogButton>
      <DialogButton size="small" className="text-high" dialog={(close) => <DeleteDialog id={id} onClose={close} />}>
        <Trash2 />
        {t.delete}
      </DialogButton>
    </div>
  );
}

function RenameDialog({ id, onClose }: Props) {
  const { messages } = useLocale();
  const router = useRouter();
  const mutation = useMutation();
  const rename = ({ text }: FormValues) =>
    mutation.send(
      (query) =>
        api.POST("/api/v1/stations/{id}/rename", { params: { path: { id }, query }, body: { id: text("id") ?? id } }),
      (station) => {
        onClose();
        router.replace(href("/station/", { id: station.id }));
      },
      { refresh: false },
    );
  return (
    <Dialog title={messages.stations.rename} note={messages.stations.renameNote} onClose={onClose}>
      <Form mutation={mutation} submit={messages.common.save} onSubmit={rename}>
        <StationIdInput initial={id} />
      </Form>
    </Dialog>
  );
}

function DeleteDialog({ id, onClose }: Props) {
  const { messages } = useLocale();
  const t = messages.stations;
  const router = useRouter();
  const mutation = useMutation();
  const contents = useApi("/api/v1/stations/{id}/contents", { path: { id } }, { every: POLL.never });
  const remove = () =>
    mutation.send(
      (query) =>
        api.DELETE("/api/v1/stations/{id}", { params: { path: { id }, query: { ...query, with_data: true } } }),
      () => router.replace("/stations/"),
      { refresh: false },
    );
  return (
    <Dialog title={t.deleteTitle({ id })} onClose={onClose}>
      <Loaded query={contents}>
        {({ summary, fields }) => (
          <Form danger mutation={mutation} submit={t.delete} onSubmit={remove}>
            <Notice tone="warning">{summary}</Notice>
            {fields.length > 0 && <p className="text-muted">{t.keepFields}</p>}
          </Form>
        )}
      </Loaded>
      <Button className="w-full" onClick={onClose}>
        {messages.common.cancel}
      </Button>
    </Dialog>
  );
}
