/**
 * The browser's history, kept so that Back closes the sheet on top instead of leaving the page.
 *
 * Each open sheet has a history entry of its own, over that of the view beneath. A sheet that is closed by a button
 * leaves its entry behind, because going back takes time and would cancel whatever navigation the button starts.
 * The next sheet uses that entry again, and Back passes over it.
 */

import { useEffect, useEffectEvent } from "react";

/** A view's entries share an id, and are numbered by the sheets over it. */
type Entry = { view: number; sheets: number };

/** What closes each open sheet, from the lowest up. */
const open: (() => void)[] = [];

const currentEntry = (): Entry | undefined => history.state?.entry;

// The browser says where Back has led, but not from where.
let last: { entry?: Entry; url: string } = { url: "" };

function remember() {
  last = { entry: currentEntry(), url: location.href };
}

/** Changes the URL in place. */
export function replaceUrl(url: string) {
  history.replaceState({ entry: currentEntry() }, "", url);
  remember();
}

/** Changes the URL so that Back undoes it. */
export function pushUrl(url: string) {
  history.pushState(null, "", url);
  remember();
}

function addEntryForSheet() {
  const { view, sheets } = currentEntry() ?? { view: Math.random(), sheets: 0 };
  if (sheets < open.length) {
    history.replaceState({ entry: { view, sheets } }, "");
    history.pushState({ entry: { view, sheets: open.length } }, "");
  }
  remember();
}

function onPopState(event: PopStateEvent) {
  const [from, to] = [last.entry, currentEntry()];
  const isOutOfSheet = from && to && from.view === to.view && to.sheets < from.sheets;
  if (isOutOfSheet) {
    // The view stays as it is, even if the sheet changed its URL, so the router has nothing to do.
    event.stopImmediatePropagation();
    history.replaceState(history.state, "", last.url);
  }
  remember();
  const closing = open.slice(to?.sheets ?? 0);
  closing.forEach((close) => close());
  if (isOutOfSheet && !closing.length) history.back();
}

if (typeof window !== "undefined") {
  remember();
  window.addEventListener("popstate", onPopState, { capture: true });
}

/** For as long as the component is drawn, Back calls `onClose`. */
export function useCloseOnBack(onClose: () => void) {
  const closeNow = useEffectEvent(onClose);
  useEffect(() => {
    const close = () => closeNow();
    open.push(close);
    addEntryForSheet();
    return () => void open.splice(open.indexOf(close), 1);
  }, []);
}
