import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { useSession } from "@/shell/session";
import { Card } from "@/ui/content";
import { Dialog, DialogButton } from "@/ui/dialog";
import { Notice, toast } from "@/ui/feedback";
import { Form, type FormValues, Input } from "@/ui/form";
import { useHubSettings } from "./notifications";
import { SetIn } from "./origin";

const SHORTEST = 8;
const SECRET = { required: true, type: "password", maxLength: 256 };

export function Password() {
  const t = useLocale().messages.settings;
  const origin = useHubSettings().data?.origins.password;
  const exists = useSession()?.via !== "local";
  const title = exists ? t.changePassword : t.setPassword;
  return (
    <Card title={t.password} note={exists ? t.passwordNote : t.noPassword}>
      {origin ? (
        <SetIn origin={origin} />
      ) : (
        <DialogButton dialog={(close) => <PasswordDialog title={title} exists={exists} onClose={close} />}>
          <KeyRound />
          {title}
        </DialogButton>
      )}
    </Card>
  );
}

function PasswordDialog({ title, exists, onClose }: { title: string; exists: boolean; onClose: () => void }) {
  const { common, settings: t } = useLocale().messages;
  const mutation = useMutation();
  const [differ, setDiffer] = useState(false);

  function save({ text }: FormValues) {
    const body = { current: text("current") ?? "", new: text("new") ?? "" };
    setDiffer(body.new !== text("again"));
    if (body.new !== text("again")) return;
    mutation.send(
      (query) => api.POST("/api/internal/password", { params: { query }, body }),
      () => {
        toast(t.passwordSet);
        onClose();
      },
    );
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <Form mutation={mutation} submit={common.save} onSubmit={save}>
        {exists && <Input name="current" label={t.currentPassword} autoComplete="current-password" {...SECRET} />}
        <Input
          name="new"
          label={t.newPassword}
          hint={t.newPasswordHint({ count: SHORTEST })}
          minLength={SHORTEST}
          autoComplete="new-password"
          {...SECRET}
        />
        <Input name="again" label={t.repeatPassword} autoComplete="new-password" {...SECRET} />
        {differ && (
          <Notice tone="error" role="alert">
            {t.passwordsDiffer}
          </Notice>
        )}
      </Form>
    </Dialog>
  );
}
