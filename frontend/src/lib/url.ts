import { useSearchParams } from "next/navigation";
import { pushUrl, replaceUrl } from "./back";

/**
 * What a page shows is kept in its URL, so that it can be bookmarked and sent. An empty value removes its key.
 * Back undoes a change that is `undoable`.
 */
export function useUrlState() {
  const url = useSearchParams();
  const setUrl = (changes: Record<string, string | null>, { undoable = false } = {}) => {
    const next = new URLSearchParams(window.location.search);
    for (const [key, value] of Object.entries(changes)) {
      if (value) next.set(key, value);
      else next.delete(key);
    }
    (undoable ? pushUrl : replaceUrl)(next.size ? `?${next}` : window.location.pathname);
  };
  return [url, setUrl] as const;
}

export const href = (path: string, query: Record<string, string>) => `${path}?${new URLSearchParams(query)}`;

export const oneOf = <T extends string>(choices: readonly T[], text: unknown): T | undefined =>
  choices.find((choice) => choice === text);
