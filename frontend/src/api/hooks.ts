import { useState } from "react";
import useSWR, { mutate } from "swr";
import { useLocale } from "@/i18n/locale";
import { api, type ApiError, unwrap } from "./client";
import type { paths } from "./schema";

type Json<T> = { responses: { 200: { content: { "application/json": T } } } };
type Path = { [P in keyof paths]: paths[P] extends { get: Json<unknown> } ? P : never }[keyof paths];
type Params<P extends Path> = paths[P]["get"]["parameters"];

export type Reply<P extends Path> = paths[P]["get"] extends Json<infer T> ? T : never;
export type Query<T> = { data?: T; error?: ApiError; isLoading?: boolean };

/** Polling intervals in milliseconds. The browser sends the ETag, so a poll that finds no change is a 304. */
export const POLL = { live: 2000, often: 5000, seldom: 30_000, rarely: 180_000, never: 0 };

/** Polls a route in the chosen language and units. Fetches nothing while `params` is null. */
export function useApi<P extends Path>(
  path: P,
  params: Params<P> | null,
  { every = POLL.seldom, keep = false } = {},
): Query<Reply<P>> {
  const { language, units } = useLocale();
  const localized = params && { ...params, query: { ...params.query, lang: language.code, units } };
  // The signature above has checked the path against its parameters, which the compiler cannot follow in here.
  const get = api.GET as (path: P, init: object) => ReturnType<typeof api.GET<Path, never>>;
  return useSWR(localized && [path, localized], () => unwrap(get(path, { params: localized })) as Promise<Reply<P>>, {
    refreshInterval: every,
    keepPreviousData: keep,
  });
}

export const refreshAll = () => mutate(() => true);

type LocaleQuery = { lang: string; units: "c" | "f" };

/** Sends a write and tracks its progress and error. After a success, everything on the page is fetched again. */
export function useMutation() {
  const { language, units } = useLocale();
  const [state, setState] = useState<{ busy: boolean; error?: ApiError }>({ busy: false });

  async function send<T>(
    call: (query: LocaleQuery) => Parameters<typeof unwrap<T>>[0],
    then?: (reply: T) => void,
    { refresh = true } = {},
  ) {
    setState({ busy: true });
    try {
      const reply = await unwrap(call({ lang: language.code, units }));
      then?.(reply);
      if (refresh) await refreshAll();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as ApiError });
    }
  }
  return { ...state, send };
}

export type Mutation = ReturnType<typeof useMutation>;
