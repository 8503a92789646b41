import { Code } from "@/ui/content";

const MAX_LENGTH = 600;

/** The start of an event's extra, as JSON. */
export function Extra({ value }: { value: unknown }) {
  const text = JSON.stringify(value);
  return <Code>{text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text}</Code>;
}
