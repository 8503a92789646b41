import { useState } from "react";
import useSWR from "swr";
import { api, type Schemas, unwrap } from "@/api/client";
import { useApi, useMutation } from "@/api/hooks";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { Button } from "@/ui/button";
import { Code, Disclosure } from "@/ui/content";
import { ErrorNotice, Notice, Skeleton } from "@/ui/feedback";
import { Select } from "@/ui/form";
import { answered, type Given, type Option, OptionInput, OPTIONS } from "./options";
import { Preview } from "./summary";

const GRID = "grid gap-4 sm:grid-cols-2";

/** The file as the hub would read it, and the questions that it leaves open. Nothing is stored until "Import". */
export function Review({ id, sample }: { id: string; sample: string }) {
  const { messages, language } = useLocale();
  const t = messages.import;
  const mutation = useMutation();
  const crops = useApi("/api/v1/crops", { query: { limit: 1000 } }).data?.items ?? [];
  const [crop, setCrop] = useState("");
  const [given, setGiven] = useState<Given>({});
  // A question stays up once it is answered, so that the answer can be changed.
  const [seenNeeds, setSeenNeeds] = useState<Partial<Record<Option, Schemas["Need"]>>>({});

  const options = answered(given);
  const params = { path: { id }, query: { lang: language.code } };
  const preview = useSWR(
    ["preview", id, options],
    () => unwrap(api.POST("/api/internal/uploads/{id}/preview", { params, body: options })),
    {
      keepPreviousData: true,
      revalidateOnFocus: false,
      shouldRetryOnError: (error) => error.status === 0,
      onSuccess: ({ needs }) =>
        setSeenNeeds((before) => ({ ...Object.fromEntries(needs.map((need) => [need.option, need])), ...before })),
    },
  );
  const parts = preview.error ? [] : (preview.data?.parts ?? []);
  // One answer can make another question needless: for example, naming the time column settles the start.
  const isOpen = (option: Option) => given[option] || preview.data?.needs.some((need) => need.option === option);
  const asked = (option: Option) => (isOpen(option) ? seenNeeds[option] : undefined);
  const fallbacks: Given = { station: parts[0]?.station, tz: parts[0]?.tz };
  const input = (option: Option) => (
    <OptionInput
      key={option}
      option={option}
      need={asked(option)}
      value={given[option] ?? ""}
      fallback={fallbacks[option]}
      onChange={(value) => setGiven({ ...given, [option]: value })}
    />
  );
  const questions = (["station", ...OPTIONS] as const).filter(asked);
  const start = () =>
    mutation.send(() =>
      api.POST("/api/internal/uploads/{id}/import", { params, body: { ...options, crop: crop || null } }),
    );

  return (
    <>
      {questions.length > 0 && (
        <>
          {!!preview.data?.needs.length && <Notice tone="warning">{t.undecided}</Notice>}
          {sample && <Code>{sample}</Code>}
          <div className={GRID}>{questions.map(input)}</div>
        </>
      )}
      <div aria-busy={preview.isLoading} className={cn("space-y-4 empty:hidden", preview.isLoading && "opacity-50")}>
        {!preview.data && !preview.error && <Skeleton />}
        {parts.map((part, index) => (
          <Preview key={index} part={part} />
        ))}
      </div>
      <div className={GRID}>
        {!asked("station") && input("station")}
        {!asked("tz") && input("tz")}
        <Select
          label={messages.field.crop}
          hint={t.cropHint}
          value={crop}
          onChange={({ target }) => setCrop(target.value)}
        >
          <option value="">{t.usualCrop}</option>
          {crops.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </div>
      <Disclosure title={t.more}>
        <div className={GRID}>{OPTIONS.filter((option) => option !== "tz" && !asked(option)).map(input)}</div>
      </Disclosure>
      <ErrorNotice error={preview.error ?? mutation.error} />
      <Button
        variant="primary"
        className="max-sm:w-full"
        disabled={!parts.length || preview.isLoading || mutation.busy}
        onClick={start}
      >
        {t.start}
      </Button>
    </>
  );
}
