import { Plus } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { Button } from "@/ui/button";
import { Age, Card, Code } from "@/ui/content";
import { Dialog, DialogButton, Remove } from "@/ui/dialog";
import { Loaded } from "@/ui/feedback";
import { Checkbox, Form, type FormValues, Input } from "@/ui/form";

const TOKEN_NAME = String.raw`\s*[\p{L}\p{N}_.\-]+\s*`;

export function Tokens() {
  const t = useLocale().messages.settings;
  const tokens = useApi("/api/internal/tokens", {});
  return (
    <Card title={t.tokens} note={t.tokensNote}>
      <Loaded query={tokens} skeleton="h-11">
        {({ items }) => (
          <ul className="divide-y empty:hidden">
            {items.map((token) => (
              <Token key={token.name} {...token} />
            ))}
          </ul>
        )}
      </Loaded>
      <DialogButton dialog={(close) => <TokenDialog onClose={close} />}>
        <Plus />
        {t.addToken}
      </DialogButton>
    </Card>
  );
}

function Token({ name, read_only, station, created }: Schemas["Token"]) {
  const t = useLocale().messages.settings;
  return (
    <li className="flex items-center justify-between gap-3 py-2">
      <div className="min-w-0 wrap-anywhere">
        <p className="font-semibold">{name}</p>
        <p className="caption">
          {station ? t.sendsFor({ station }) : read_only ? t.readOnly : t.readWrite} · <Age time={created} />
        </p>
      </div>
      <Remove
        title={name}
        note={t.revokeNote}
        onConfirm={(send) =>
          send((query) => api.DELETE("/api/internal/tokens", { params: { query: { ...query, name } } }))
        }
      />
    </li>
  );
}

function TokenDialog({ onClose }: { onClose: () => void }) {
  const { settings: t, targets } = useLocale().messages;
  const mutation = useMutation();
  const [made, setMade] = useState<Schemas["TokenSecret"]>();

  function make({ text }: FormValues) {
    const body = { name: text("name")?.trim() ?? "", read_only: text("readOnly") !== null };
    mutation.send((query) => api.POST("/api/internal/tokens", { params: { query }, body }), setMade);
  }

  return (
    <Dialog title={made?.name ?? t.addToken} note={made && t.tokenOnce} onClose={onClose}>
      {made ? (
        <>
          <div className="select-all">
            <Code>{made.token}</Code>
          </div>
          <Button variant="primary" className="w-full" onClick={onClose}>
            {targets.done}
          </Button>
        </>
      ) : (
        <Form mutation={mutation} submit={t.addToken} onSubmit={make}>
          <Input
            required
            name="name"
            label={targets.name}
            hint={t.tokenNameHint}
            maxLength={64}
            pattern={TOKEN_NAME}
            title={t.tokenNameHint}
            autoCapitalize="none"
          />
          <Checkbox name="readOnly" label={t.readOnly} defaultChecked />
        </Form>
      )}
    </Dialog>
  );
}
