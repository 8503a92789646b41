/** Reading an earlier import again from its stored lines. */

import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { api, type Schemas, unwrap } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { ErrorNotice, Notice, toast } from "@/ui/feedback";
import { Checkbox } from "@/ui/form";
import { answered, type Given } from "./options";
import { Questions, usePreview } from "./questions";

type Props = { past: Schemas["Import"]; onClose: () => void };

export function RereadDialog({ past, onClose }: Props) {
  const { messages } = useLocale();
  const t = messages.import;
  const [summary, setSummary] = useState<string>();
  return (
    <Dialog wide title={`${t.reread}: ${past.file}`} note={summary ? undefined : t.rereadNote} onClose={onClose}>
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
        <RereadForm past={past} onDone={setSummary} />
      )}
    </Dialog>
  );
}

function RereadForm({ past: { id, columns }, onDone }: { past: Schemas["Import"]; onDone: (summary: string) => void }) {
  const { messages, language, units } = useLocale();
  const t = messages.import;
  const mutation = useMutation();
  const [given, setGiven] = useState<Given>({ columns: columns ?? "" });
  const [force, setForce] = useState(false);
  const params = { path: { id }, query: { lang: language.code, units } };
  const preview = usePreview(`import-${id}`, given, mutation.busy, (body) =>
    unwrap(api.POST("/api/internal/imports/{id}/preview", { params, body })),
  );
  const reread = () =>
    mutation.send(
      () => api.POST("/api/v1/imports/{id}/reread", { params, body: { ...answered(given), force } }),
      ({ summary }) => onDone(summary),
    );
  return (
    <>
      <p className="caption">{t.rereadOptions}</p>
      <Questions
        preview={preview}
        given={given}
        onChange={(option, value) => setGiven({ ...given, [option]: value })}
        shown={["tz"]}
      />
      <ErrorNotice error={preview.error ?? mutation.error} />
      <Checkbox label={t.force} checked={force} onChange={({ target }) => setForce(target.checked)} />
      <Button variant="primary" className="w-full" disabled={!preview.mayGoOn || mutation.busy} onClick={reread}>
        {mutation.busy ? t.rereading : t.reread}
      </Button>
    </>
  );
}

/** When a station's zone is corrected on this page, offers to move the imports that were read in the old one. */
export function ZoneOffer({ station: { id: station, zone } }: { station: Schemas["Station"] }) {
  const { messages } = useLocale();
  const t = messages.import;
  const mutation = useMutation();
  const [zones, setZones] = useState([zone]);
  if (zones.at(-1) !== zone) setZones([...zones, zone]);
  const imports = useApi("/api/v1/imports", zones.length > 1 ? { query: { station, limit: 1000 } } : null).data?.items;
  const misread = imports?.filter(({ tz }) => tz && tz !== zone && zones.includes(tz)) ?? [];
  if (!misread.length) return null;

  const rereadAll = () =>
    mutation.send(
      async (query) => {
        const reread = ({ id }: Schemas["Import"]) =>
          api.POST("/api/v1/imports/{id}/reread", { params: { path: { id }, query }, body: { tz: zone, force: true } });
        for (const each of misread.slice(1)) await unwrap(reread(each));
        return reread(misread[0]!);
      },
      () => toast(t.movedToZone({ zone })),
    );
  return (
    <Notice tone="warning" role="status">
      <p>{t.oldZone({ count: misread.length, before: misread[0]!.tz!, zone })}</p>
      <ErrorNotice error={mutation.error} />
      <div className="mt-2 flex flex-wrap gap-2">
        <Button size="small" variant="primary" disabled={mutation.busy} onClick={rereadAll}>
          {mutation.busy ? t.rereading : t.readInZone({ zone })}
        </Button>
        <Button size="small" onClick={() => setZones([zone])}>
          {t.keepZone}
        </Button>
      </div>
    </Notice>
  );
}
