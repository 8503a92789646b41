/** The hub's table of channels. The dashboard names a channel only where it means that very quantity. */

import { createContext, useContext } from "react";
import type { Schemas } from "./client";

export type Channel = Schemas["Channel"];

/** What the API's schema calls a channel's id in a request. */
export type ChannelId = Schemas["Series"]["channel"];

export const ChannelsContext = createContext<Channel[]>([]);

/** Every channel in the hub's order, or with `ids` only those, in that order. */
export function useChannels(ids?: string[]): Channel[] {
  const all = useContext(ChannelsContext);
  return ids ? ids.flatMap((id) => all.find((channel) => channel.id === id) ?? []) : all;
}

/** Readings, trends, hours and preview rows have a key for each channel, and `<id>_raw` for an analog one's counts. */
export function valueOf(row: object, key: string): number | null {
  const value = (row as Record<string, unknown>)[key];
  return typeof value === "number" ? value : null;
}
