import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { Button } from "@/ui/button";
import { Disclosure } from "@/ui/content";
import { Dialog } from "@/ui/dialog";
import { Notice } from "@/ui/feedback";
import { Checkbox, Form, type FormValues } from "@/ui/form";
import { answered, type Given, OptionInput, OPTIONS } from "./options";

/** Reads an earlier import again from its stored lines, and says what that changed. */
export function RereadDialog({ past: { id, file }, onClose }: { past: Schemas["Import"]; onClose: () => void }) {
  const { messages } = useLocale();
  const t = messages.import;
  const mutation = useMutation();
  const [given, setGiven] = useState<Given>({});
  const [summary, setSummary] = useState<string>();
  function reread({ text }: FormValues) {
    const body = { ...answered(given), force: text("force") !== null };
    mutation.send(
      (query) => api.POST("/api/v1/imports/{id}/reread", { params: { path: { id }, query }, body }),
      (reply) => setSummary(reply.summary),
    );
  }
  return (
    <Dialog title={`${t.reread}: ${file}`} note={summary ? undefined : t.rereadNote} onClose={onClose}>
      {summary ? (
        <>
          <Notice role="status" icon={CircleCheck} className="whitespace-pre-line">
            {summary}
          </Notice>
          <Button className="w-full" onClick={onClose} autoFocus>
            {messages.common.close}
          </Button>
        </>
      ) : (
        <Form mutation={mutation} submit={mutation.busy ? t.rereading : t.reread} onSubmit={reread}>
          <Disclosure title={t.more}>
            <div className="space-y-4">
              <p className="caption">{t.rereadOptions}</p>
              {OPTIONS.map((option) => (
                <OptionInput
                  key={option}
                  option={option}
                  value={given[option] ?? ""}
                  onChange={(value) => setGiven({ ...given, [option]: value })}
                />
              ))}
              <Checkbox name="force" label={t.force} />
            </div>
          </Disclosure>
        </Form>
      )}
    </Dialog>
  );
}
