import { Search as SearchIcon } from "lucide-react";
import {
  type ComponentProps,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useImperativeHandle,
  useRef,
  useState,
} from "react";
import type { Mutation } from "@/api/hooks";
import { cn } from "@/lib/cn";
import { parseNumber } from "@/lib/numbers";
import { Button } from "./button";
import { ErrorNotice } from "./feedback";

/** What was typed, by each input's name. An empty input is null. */
export type FormValues = {
  text: (name: string) => string | null;
  number: (name: string) => number | null;
  /** Of inputs that share a name, such as ticked boxes. */
  texts: (name: string) => string[];
};

type FormProps = {
  mutation: Pick<Mutation, "busy" | "error">;
  submit: string;
  danger?: boolean;
  /** `initial` is what the form held when it was first shown. */
  onSubmit: (entries: FormValues, initial: FormValues) => void;
  children?: ReactNode;
};

function valuesOf(form: HTMLFormElement): FormValues {
  const data = new FormData(form);
  const text = (name: string) => String(data.get(name) ?? "") || null;
  const texts = (name: string) => data.getAll(name).map(String);
  return { text, texts, number: (name) => (text(name) === null ? null : parseNumber(text(name)!)) };
}

export function Form({ mutation, submit, danger, onSubmit, children }: FormProps) {
  const initial = useRef<FormValues>(null);
  return (
    <form
      className="space-y-4"
      ref={(form) => void (initial.current ??= form && valuesOf(form))}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(valuesOf(event.currentTarget), initial.current!);
      }}
    >
      {children}
      <ErrorNotice error={mutation.error} />
      <Button type="submit" variant={danger ? "danger" : "primary"} disabled={mutation.busy} className="w-full">
        {submit}
      </Button>
    </form>
  );
}

const CONTROL =
  "block min-h-11 w-full min-w-0 rounded-xl border border-edge bg-card px-3 text-base text-ink placeholder:text-muted";

type Labels = { label: string; hint?: ReactNode };

function Labelled({ id, label, hint, className, children }: Labels & ComponentProps<"div">) {
  return (
    <div className={cn("min-w-0 space-y-1", className)}>
      <label htmlFor={id} className="block text-sm font-semibold">
        {label}
      </label>
      {children}
      {hint && (
        <p id={`${id}-hint`} className="caption">
          {hint}
        </p>
      )}
    </div>
  );
}

/** For the `pattern` of a text that must be more than spaces. */
export const NOT_BLANK = ".*\\S.*";

/** While an input has a `problem`, its form is not sent, and the browser shows those words beside it. */
type InputProps = Labels & { problem?: string } & ComponentProps<"input">;

export function Input({ label, hint, problem, className, ref, ...props }: InputProps) {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  useImperativeHandle(ref, () => input.current!);
  useEffect(() => input.current?.setCustomValidity(problem ?? ""), [problem]);
  return (
    <Labelled {...{ id, label, hint, className }}>
      <input id={id} ref={input} aria-describedby={hint ? `${id}-hint` : undefined} className={CONTROL} {...props} />
    </Labelled>
  );
}

/** The browser's own list, which is the best one on a phone. */
export function Select({ label, hint, className, ...props }: Labels & ComponentProps<"select">) {
  const id = useId();
  return (
    <Labelled {...{ id, label, hint, className }}>
      <select id={id} aria-describedby={hint ? `${id}-hint` : undefined} className={CONTROL} {...props} />
    </Labelled>
  );
}

export function Options({ of }: { of: { id: string; name: string }[] }) {
  return of.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
}

export function Checkbox({ label, ...props }: { label: string } & ComponentProps<"input">) {
  return (
    <label className="flex min-h-11 items-center gap-3 font-medium">
      <input type="checkbox" className="size-5 shrink-0 accent-brand" {...props} />
      {label}
    </label>
  );
}

type ChoiceProps<T extends string> = {
  label: string;
  hideLabel?: boolean;
  options: readonly T[];
  name: (option: T) => ReactNode;
  value: T | undefined;
  onChange: (option: T) => void;
};

/** A few options as buttons. They are radio inputs, so they work with keyboards and screen readers. */
export function Choice<T extends string>({ label, hideLabel, options, name, value, onChange }: ChoiceProps<T>) {
  const group = useId();
  return (
    <fieldset className="min-w-0 max-sm:w-full print:hidden">
      <legend className={cn("mb-1 text-sm font-semibold", hideLabel && "sr-only")}>{label}</legend>
      <div className="flex flex-wrap gap-1.5">
        {options.map((option) => (
          <label
            key={option}
            className="relative flex min-h-11 items-center justify-center gap-2 rounded-xl border border-edge/60 bg-card px-2.5 text-sm font-semibold outline-offset-2 outline-brand hover:bg-well has-checked:border-brand has-checked:bg-brand-soft has-checked:text-brand has-checked:inset-ring has-checked:inset-ring-brand has-focus-visible:outline-3 max-sm:grow sm:px-3.5"
          >
            <input
              type="radio"
              name={group}
              checked={option === value}
              onChange={() => onChange(option)}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
            {name(option)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

type SearchProps = { label: string; value: string; onChange: (text: string) => void };

/** Searches once the typing pauses. */
export function Search({ label, value, onChange }: SearchProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const search = useEffectEvent(onChange);
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => search(typed.trim()), 250);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <div className="relative min-w-0 flex-1 basis-56">
      <SearchIcon className="pointer-events-none absolute top-3 left-3 size-5 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={64}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={() => typed?.trim() === value && setTyped(null)}
        className={cn(CONTROL, "pl-10")}
      />
    </div>
  );
}
