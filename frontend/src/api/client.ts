import createClient from "openapi-fetch";
import { createStore } from "@/lib/store";
import { syncClock } from "@/lib/time";
import { postOnce } from "./retries";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** The hub requires this header on every write. A page on another site cannot send it. */
export const CSRF = { "X-Requested-With": "dashboard" };

const READ_TIMEOUT = 15_000;

/** While the hub is unreachable, the time of its last reply. Otherwise null. */
export const offlineSince = createStore<number | null>(null);
let lastContact = Date.now();

/** An error reply from the hub. Status 0 means that the hub did not reply. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail = "",
  ) {
    super(detail);
  }

  /** The hub's errors have a `detail`. Any other comes from a proxy in front of a hub that is down. */
  static from(status: number, body: unknown) {
    const isProblem = typeof body === "object" && body !== null && "detail" in body;
    return isProblem ? new ApiError(status, String(body.detail)) : new ApiError(0);
  }
}

export const api = createClient<paths>({
  headers: CSRF,
  // On a weak signal a request often hangs, so reads time out. Writes do not, as they may still succeed.
  fetch: (request) =>
    request.method === "POST"
      ? postOnce(request)
      : fetch(request, request.method === "GET" ? { signal: AbortSignal.timeout(READ_TIMEOUT) } : {}),
});

/** Returns a call's data or throws an ApiError, and tracks the connection and the hub's clock. */
export async function unwrap<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const reply = await call.catch(() => null);
  const error = reply?.response.ok ? null : ApiError.from(reply?.response.status ?? 0, reply?.error);
  if (!reply || error?.status === 0) {
    offlineSince.set(lastContact);
    throw error;
  }
  lastContact = Date.now();
  offlineSince.set(null);
  syncClock(reply.response.headers.get("Date"));
  if (error) throw error;
  return reply.data as T;
}
