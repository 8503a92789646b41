import { Plus } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { TestButton } from "@/alerts/target";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Button } from "@/ui/button";
import { Code, Disclosure } from "@/ui/content";
import { Dialog, DialogButton } from "@/ui/dialog";
import { withCommands } from "@/ui/feedback";
import { Choice, Form, type FormValues, Input, NOT_BLANK } from "@/ui/form";

const KINDS = ["ntfy", "telegram", "email", "apprise"] as const;
const LONGEST_NAME = 40;
/** A phone must neither correct these nor remember them. */
const VERBATIM = {
  autoComplete: "off",
  autoCapitalize: "none",
  autoCorrect: "off",
  spellCheck: false,
  maxLength: 2000,
};

type Kind = (typeof KINDS)[number];

/** The button, and the whole way from choosing a service to a test. */
export function AddTarget() {
  const t = useLocale().messages.targets;
  return (
    <ForWriters>
      <DialogButton variant="primary" dialog={(close) => <AddDialog onClose={close} />}>
        <Plus />
        {t.add}
      </DialogButton>
    </ForWriters>
  );
}

export function TargetName({ defaultValue }: { defaultValue?: string }) {
  const t = useLocale().messages.targets;
  return (
    <Input
      required
      name="name"
      label={t.name}
      hint={t.nameHint}
      maxLength={LONGEST_NAME}
      pattern={NOT_BLANK}
      {...{ defaultValue }}
    />
  );
}

function AddDialog({ onClose }: { onClose: () => void }) {
  const t = useLocale().messages.targets;
  const mutation = useMutation();
  const [kind, setKind] = useState<Kind>("ntfy");
  const [added, setAdded] = useState<Schemas["AddedTarget"]>();

  function add({ text }: FormValues) {
    const answers = Object.fromEntries(["secret", "server", "chat", "account", "to"].map((each) => [each, text(each)]));
    const body = { ...answers, kind, name: text("name") ?? "" };
    mutation.send((query) => api.POST("/api/internal/alerts/targets", { params: { query }, body }), setAdded);
  }

  return (
    <Dialog title={added ? t.added({ name: added.name }) : t.add} onClose={onClose}>
      {added ? (
        <>
          {added.subscription && <Subscription {...added.subscription} />}
          <p>{t.thenTest}</p>
          <div className="flex flex-wrap gap-2">
            <TestButton name={added.name} />
          </div>
          <Button variant="primary" className="w-full" onClick={onClose}>
            {t.done}
          </Button>
        </>
      ) : (
        <Form mutation={mutation} submit={mutation.busy ? t.adding : t.submit} onSubmit={add}>
          <Choice label={t.kind} options={KINDS} name={(each) => t.kinds[each]} value={kind} onChange={setKind} />
          <p className="text-muted">{withCommands(t.about[kind])}</p>
          <TargetName />
          <Questions key={kind} kind={kind} />
        </Form>
      )}
    </Dialog>
  );
}

function Questions({ kind }: { kind: Kind }) {
  const t = useLocale().messages.targets;
  switch (kind) {
    case "ntfy":
      return (
        <Disclosure title={t.ownServer}>
          <Input name="server" label={t.server} placeholder="https://ntfy.sh" inputMode="url" {...VERBATIM} />
        </Disclosure>
      );
    case "telegram":
      return (
        <>
          <Input required name="secret" label={t.botToken} hint={t.secretHint} {...VERBATIM} />
          <Input name="chat" label={t.chat} hint={t.chatHint} {...VERBATIM} />
        </>
      );
    case "email":
      return (
        <>
          <Input required type="email" name="account" label={t.account} {...VERBATIM} />
          {/* With any other `autoComplete`, the browser fills in the dashboard's own password. */}
          <Input required type="password" name="secret" label={t.accountPassword} autoComplete="new-password" />
          <Input type="email" name="to" label={t.to} hint={t.toHint} {...VERBATIM} />
          <Input
            name="server"
            label={t.mailServer}
            hint={t.mailServerHint}
            placeholder="smtp.example.com:587"
            {...VERBATIM}
          />
        </>
      );
    case "apprise":
      return <Input required name="secret" label={t.address} hint={t.secretHint} inputMode="url" {...VERBATIM} />;
  }
}

function Subscription({ server, topic, app_link, qr_code }: Schemas["Subscription"]) {
  const t = useLocale().messages.targets;
  return (
    <>
      <p className="text-muted">{t.subscribe}</p>
      {/* eslint-disable-next-line @next/next/no-img-element -- a data URL has nothing to optimise */}
      <img src={qr_code} alt={t.qrCode} className="mx-auto size-48 rounded-xl" />
      <div className="space-y-1">
        <p className="caption wrap-anywhere">{t.topic({ server })}</p>
        <div className="select-all">
          <Code>{topic}</Code>
        </div>
      </div>
      <Button className="w-full" asChild>
        <a href={app_link}>{t.openApp}</a>
      </Button>
    </>
  );
}
