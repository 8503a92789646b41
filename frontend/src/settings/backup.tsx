import { Download } from "lucide-react";
import { api } from "@/api/client";
import { useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { MINUTE } from "@/lib/time";
import { Button } from "@/ui/button";
import { Card } from "@/ui/content";
import { ErrorNotice } from "@/ui/feedback";

/** It is fetched, and not linked to, so that a refusal such as a full disk shows on the page. */
export function Backup() {
  const t = useLocale().messages.settings;
  const mutation = useMutation();
  const download = () =>
    mutation.send(async (query) => {
      const reply = await api.POST("/api/internal/backup", { params: { query }, parseAs: "blob" });
      if (reply.data) save(reply.data, reply.response.headers.get("Content-Disposition")?.split("filename=")[1]);
      return reply;
    });
  return (
    <Card title={t.backup} note={t.backupNote}>
      <ErrorNotice error={mutation.error} />
      <Button disabled={mutation.busy} onClick={download}>
        <Download />
        {mutation.busy ? t.preparing : t.download}
      </Button>
    </Card>
  );
}

function save(file: Blob, name = "dewline.db") {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), MINUTE);
}
