import { useSearchParams } from "next/navigation";

/** What a page shows is kept in its URL, so that it can be bookmarked and sent. An empty value removes its key. */
export function useUrlState() {
  const url = useSearchParams();
  const setUrl = (changes: Record<string, string | null>) => {
    const next = new URLSearchParams(window.location.search);
    for (const [key, value] of Object.entries(changes)) {
      if (value) next.set(key, value);
      else next.delete(key);
    }
    window.history.replaceState(null, "", next.size ? `?${next}` : window.location.pathname);
  };
  return [url, setUrl] as const;
}

export const href = (path: string, query: Record<string, string>) => `${path}?${new URLSearchParams(query)}`;

export const oneOf = <T extends string>(choices: readonly T[], text: unknown): T | undefined =>
  choices.find((choice) => choice === text);
