import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { useUrlState } from "@/lib/url";
import { Button } from "@/ui/button";
import { ErrorNotice } from "@/ui/feedback";
import { Options, Select } from "@/ui/form";
import { answered, type Given, type Option, OPTIONS } from "./options";
import { Questions, usePreview } from "./questions";

/** An uploaded file, of which nothing is stored until "Import". The answers are kept in the URL, to outlast a reload. */
export function Review({ id }: { id: string }) {
  const { messages, language, units } = useLocale();
  const t = messages.import;
  const mutation = useMutation();
  const crops = useApi("/api/v1/crops", { query: { limit: 1000 } }).data?.items ?? [];
  const [url, setUrl] = useUrlState();
  const [given, setGiven] = useState<Given>(() => Object.fromEntries(OPTIONS.map((each) => [each, url.get(each)])));
  function answer(option: Option, value: string) {
    setGiven({ ...given, [option]: value });
    setUrl({ [option]: value });
  }

  const params = { path: { id }, query: { lang: language.code, units } };
  const preview = usePreview(id, given, mutation.busy, (body) =>
    unwrap(api.POST("/api/internal/uploads/{id}/preview", { params, body })),
  );
  const start = () =>
    mutation.send(() => api.POST("/api/internal/uploads/{id}/import", { params, body: answered(given) }));

  return (
    <>
      <Questions preview={preview} given={given} onChange={answer} shown={["station", "tz"]}>
        <Select
          label={messages.field.crop}
          hint={t.cropHint}
          value={given.crop ?? ""}
          onChange={({ target }) => answer("crop", target.value)}
        >
          <option value="">{t.usualCrop}</option>
          <Options of={crops} />
        </Select>
      </Questions>
      <ErrorNotice error={preview.error ?? mutation.error} />
      <Button variant="primary" className="max-sm:w-full" disabled={!preview.mayGoOn || mutation.busy} onClick={start}>
        {t.start}
      </Button>
    </>
  );
}
