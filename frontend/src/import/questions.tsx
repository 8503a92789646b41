/** A file as the hub would read it, with the questions that it leaves open and the options that change the reading. */

import { type ReactNode, useEffect, useState } from "react";
import useSWR from "swr";
import type { ApiError, Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { Disclosure } from "@/ui/content";
import { Notice, Skeleton } from "@/ui/feedback";
import { ColumnPicker, Reason, SensorPicker } from "./columns";
import { answered, type Given, type Option, OptionInput, type PlainOption, USUAL_OPTIONS } from "./options";
import { Preview } from "./summary";

const GRID = "grid gap-4 sm:grid-cols-2";
const TYPING_PAUSE = 400;

type Load = (options: Schemas["ImportOptions"]) => Promise<Schemas["Preview"]>;

/** Each preview reads the whole file again, so it waits for a pause in the typing. None is asked for while `isStoring`. */
export function usePreview(key: string, given: Given, isStoring: boolean, load: Load) {
  const { language, units } = useLocale();
  const wanted = JSON.stringify(answered(given));
  const [asked, setAsked] = useState(wanted);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(wanted), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [wanted]);
  // A question stays up once it is answered, so that the answer can be changed.
  const [earlierNeeds, setEarlierNeeds] = useState<Schemas["Need"][]>([]);
  const { data, error, isLoading } = useSWR<Schemas["Preview"], ApiError>(
    ["preview", key, asked, language.code, units],
    () => load(JSON.parse(asked)),
    {
      keepPreviousData: true,
      isPaused: () => isStoring,
      revalidateOnFocus: false,
      shouldRetryOnError: (error) => error.status === 0,
      onSuccess: (preview) => setEarlierNeeds((before) => [...before, ...questionsOf(preview)]),
    },
  );
  const isBehind = isLoading || asked !== wanted;
  // While the preview is behind, the hub itself refuses what it cannot read. A tap that follows typing is not lost.
  const mayGoOn = isBehind ? data !== undefined : !error && !!data?.parts.length;
  return { data, error: isBehind ? undefined : error, isBehind, mayGoOn, earlierNeeds };
}

const questionsOf = ({ needs, parts }: Schemas["Preview"]) => [...needs, ...parts.flatMap(({ offers }) => offers)];

type Props = {
  preview: ReturnType<typeof usePreview>;
  given: Given;
  onChange: (option: Option, value: string) => void;
  /** The options that are always shown, with `children` after them. */
  shown: PlainOption[];
  children?: ReactNode;
};

export function Questions({
  preview: { data, error, isBehind, earlierNeeds },
  given,
  onChange,
  shown,
  children,
}: Props) {
  const t = useLocale().messages.import;
  const { needs = [], columns = [], sensors = [] } = data ?? {};
  const parts = error ? [] : (data?.parts ?? []);
  // One answer can make another question needless: for example, naming the time column settles the start.
  const needOf = (option: Option) =>
    (given[option] ? earlierNeeds : needs).find((need) => need.option === option && !need.column);
  const unitNeeds = earlierNeeds.filter(({ column }) => column);
  const fallbacks: Given = { station: parts[0]?.station, tz: parts[0]?.tz };
  const control = (option: Option) => ({
    value: given[option] ?? "",
    onChange: (value: string) => onChange(option, value),
  });
  const input = (option: PlainOption) => (
    <OptionInput key={option} option={option} need={needOf(option)} fallback={fallbacks[option]} {...control(option)} />
  );
  const isUnasked = (option: Option) => !needOf(option);
  const picker = columns.length > 0 && <ColumnPicker columns={columns} unitNeeds={unitNeeds} {...control("columns")} />;
  const asksForColumns = earlierNeeds.some(({ option }) => option === "columns");

  return (
    <>
      {needs.length > 0 && <Notice tone="warning">{t.undecided}</Notice>}
      {sensors.length > 0 && <SensorPicker sensors={sensors} {...control("sensor")} />}
      {asksForColumns && (
        <fieldset className="min-w-0">
          <legend className="mb-1 font-semibold">{t.options.columns}</legend>
          <Reason need={needs.find(({ option }) => option === "columns")} />
          {picker}
        </fieldset>
      )}
      <div className={cn(GRID, "empty:hidden")}>
        {(["station", "sheet", ...USUAL_OPTIONS] as const).filter(needOf).map(input)}
      </div>
      <div aria-busy={isBehind} className={cn("space-y-4 empty:hidden", isBehind && "opacity-50")}>
        {!data && !error && <Skeleton />}
        {parts.map((part, index) => (
          <Preview key={index} part={part} />
        ))}
      </div>
      <div className={GRID}>
        {shown.filter(isUnasked).map(input)}
        {children}
      </div>
      <div>
        {picker && !asksForColumns && <Disclosure title={t.options.columns}>{picker}</Disclosure>}
        <Disclosure title={t.more}>
          <div className={GRID}>{USUAL_OPTIONS.filter(isUnasked).map(input)}</div>
        </Disclosure>
      </div>
    </>
  );
}
