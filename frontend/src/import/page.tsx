"use client";

import { CircleCheck } from "lucide-react";
import { useEffect } from "react";
import { POLL, refreshAll, useApi } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { useUrlState } from "@/lib/url";
import { useSession } from "@/shell/session";
import { Button } from "@/ui/button";
import { Card, Page } from "@/ui/content";
import { Loaded, Notice, Progress } from "@/ui/feedback";
import { Link } from "@/ui/link";
import { OPTIONS } from "./options";
import { PastImports } from "./past";
import { Review } from "./review";
import { Outcome } from "./summary";
import { DropZone } from "./upload";

export function ImportPage() {
  const { messages } = useLocale();
  const [url, setUrl] = useUrlState();
  // In the URL, so that a long import can still be followed after the page is loaded again.
  const id = url.get("upload");
  const mayWrite = useSession()?.may_write;
  const close = () => setUrl(Object.fromEntries(["upload", ...OPTIONS].map((key) => [key, null])));
  const open = (upload: string) => setUrl({ upload });
  return (
    <div className="max-w-4xl">
      <Page title={messages.pages.import}>
        {!mayWrite && <Notice>{messages.shell.logInToChange}</Notice>}
        {mayWrite && (id ? <Upload key={id} id={id} onClose={close} /> : <DropZone onUploaded={open} />)}
        <PastImports onUndo={close} />
      </Page>
    </div>
  );
}

function Upload({ id, onClose }: { id: string; onClose: () => void }) {
  const { messages } = useLocale();
  const t = messages.import;
  const query = useApi("/api/internal/uploads/{id}", { path: { id } }, { every: POLL.live / 2 });
  const state = query.data?.state;
  useEffect(() => {
    if (state === "done") refreshAll();
  }, [state]);
  const another = state !== "storing" && state !== "deriving" && (
    <Button size="small" onClick={onClose}>
      {t.another}
    </Button>
  );

  return (
    <Card title={query.data?.name ?? messages.pages.import} action={another}>
      <Loaded query={query}>
        {({ state, done, total, summaries, error }) => (
          <>
            {error && (
              <Notice tone="error" role="alert">
                {error}
              </Notice>
            )}
            {(state === "uploaded" || state === "failed") && <Review id={id} />}
            {(state === "storing" || state === "deriving") && <Progress label={t[state]} share={done / (total || 1)} />}
            {state === "done" && (
              <>
                {summaries.some(({ warnings }) => warnings.length) ? (
                  <p role="status" className="font-semibold">
                    {t.doneWithDoubts}
                  </p>
                ) : (
                  <Notice role="status" icon={CircleCheck}>
                    <b>{t.done}</b>
                  </Notice>
                )}
                {summaries.map((summary, index) => (
                  <Outcome key={index} summary={summary} />
                ))}
                <Button variant="primary" asChild>
                  <Link href="/">{t.seeRisk}</Link>
                </Button>
              </>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
