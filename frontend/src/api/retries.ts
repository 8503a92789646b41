/**
 * A POST whose reply is lost may have been stored. Until its path gets an answer, each try carries the same
 * Idempotency-Key, so the hub stores it once, even if the form was closed and filled in again meanwhile.
 */

import { HOUR } from "@/lib/time";

// The same spray on the next day is another spray.
const RETRIED_WITHIN = 12 * HOUR;

const unanswered = new Map<string, { key: string; since: number }>();

// `crypto.randomUUID` is missing over plain HTTP, which is how most hubs are reached.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export async function postOnce(request: Request): Promise<Response> {
  const { pathname } = new URL(request.url);
  const last = unanswered.get(pathname);
  const tried = last && Date.now() - last.since < RETRIED_WITHIN ? last : { key: newKey(), since: Date.now() };
  unanswered.set(pathname, tried);
  request.headers.set("Idempotency-Key", tried.key);
  const response = await fetch(request);
  // The connection may yet break within the body. A 5xx may be a proxy's, which says nothing of what the hub did.
  await response.clone().arrayBuffer();
  if (response.status < 500) unanswered.delete(pathname);
  return response;
}
