import { Pencil } from "lucide-react";
import { api, type Schemas } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { Paused, useDelivery } from "@/alerts/delivery";
import { TargetStatus, TestButton } from "@/alerts/target";
import { useLocale } from "@/i18n/locale";
import { ForWriters } from "@/shell/session";
import { Card } from "@/ui/content";
import { Dialog, DialogButton, Remove } from "@/ui/dialog";
import { Loaded, Notice, withCommands } from "@/ui/feedback";
import { Form } from "@/ui/form";
import { AddTarget, TargetName } from "./add-target";
import { SetIn } from "./origin";

export function Targets() {
  const { alerts, targets: t } = useLocale().messages;
  const delivery = useDelivery();
  return (
    <Card id="targets" title={t.title} note={t.note}>
      <Loaded query={delivery}>
        {({ targets, paused, link, link_is_local }) => (
          <>
            {paused.map((job) => (
              <Paused key={job} job={job} />
            ))}
            {targets.length ? (
              <>
                <ul className="divide-y">
                  {targets.map((target) => (
                    <Target key={target.name} target={target} />
                  ))}
                </ul>
                <p className="caption wrap-anywhere">
                  {withCommands(t.link({ address: link }))} {link_is_local && t.linkIsLocal}
                </p>
              </>
            ) : (
              <Notice tone="warning">{alerts.noTargets}</Notice>
            )}
          </>
        )}
      </Loaded>
      <AddTarget />
    </Card>
  );
}

function Target({ target }: { target: Schemas["AlertTarget"] }) {
  const t = useLocale().messages.targets;
  const { name, origin, problem } = target;
  return (
    <li className="space-y-2 py-3 first:pt-0 last:pb-0">
      <TargetStatus target={target} />
      <SetIn origin={origin} />
      {problem && <Notice tone="error">{problem}</Notice>}
      <ForWriters>
        <div className="flex flex-wrap items-center gap-2">
          <TestButton name={name} showResult={false} />
          {!origin && (
            <div className="ml-auto flex">
              <DialogButton
                variant="ghost"
                size="icon"
                aria-label={`${t.rename}: ${name}`}
                dialog={(close) => <RenameDialog name={name} onClose={close} />}
              >
                <Pencil />
              </DialogButton>
              <Remove
                title={name}
                note={t.removeNote}
                onConfirm={(send) =>
                  send((query) => api.DELETE("/api/internal/alerts/targets", { params: { query: { ...query, name } } }))
                }
              />
            </div>
          )}
        </div>
      </ForWriters>
    </li>
  );
}

function RenameDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const { common, targets: t } = useLocale().messages;
  const mutation = useMutation();
  const rename = (body: Schemas["TargetChange"]) =>
    mutation.send(
      (query) => api.PATCH("/api/internal/alerts/targets", { params: { query: { ...query, name } }, body }),
      onClose,
    );
  return (
    <Dialog title={t.rename} onClose={onClose}>
      <Form mutation={mutation} submit={common.save} onSubmit={({ text }) => rename({ name: text("name") ?? "" })}>
        <TargetName defaultValue={name} />
      </Form>
    </Dialog>
  );
}
