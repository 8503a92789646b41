/** What was chosen in this browser, such as the language, with the messages and formats that follow from them. */

import { createContext, type ReactNode, useContext, useEffect, useMemo, useState } from "react";
import { createStore } from "@/lib/store";
import { oneOf } from "@/lib/url";
import { type Catalogue, ENGLISH, findLanguage, loadCatalogue } from "./catalogue";
import { createFormat, type Format, type Units } from "./format";

export const UNITS = ["c", "f"] as const;
export const THEMES = ["auto", "light", "dark"] as const;
const SHOWN = ["shown", "hidden"] as const;

type Preferences = {
  language: string;
  units: Units;
  theme: (typeof THEMES)[number];
  firstSteps: (typeof SHOWN)[number];
};
type Locale = Omit<Preferences, "language"> & Catalogue & { format: Format };

function stored(key: keyof Preferences) {
  try {
    return localStorage.getItem(`dewline.${key}`);
  } catch {
    return null;
  }
}

const chosen = createStore<Partial<Preferences>>({
  language: findLanguage(stored("language"))?.code,
  units: oneOf(UNITS, stored("units")),
  theme: oneOf(THEMES, stored("theme")),
  firstSteps: oneOf(SHOWN, stored("firstSteps")),
});

export function setPreference<Key extends keyof Preferences>(key: Key, value: Preferences[Key]) {
  chosen.set({ ...chosen.get(), [key]: value });
  try {
    localStorage.setItem(`dewline.${key}`, value);
  } catch {
    // Where storage is blocked, the choice lasts until the page is closed.
  }
}

const Context = createContext<Locale | null>(null);

/** Browsers and hubs both default to English, so any other language from either is taken as a choice. */
function defaultLanguage(hubLanguage?: string) {
  const browser = findLanguage(navigator.language) ?? findLanguage(navigator.language.split("-")[0]);
  return browser && browser !== ENGLISH.language ? browser : (findLanguage(hubLanguage) ?? ENGLISH.language);
}

export function LocaleProvider({ hub, children }: { hub?: { language: string; units: Units }; children: ReactNode }) {
  const choice = chosen.useValue();
  const wanted = findLanguage(choice.language) ?? defaultLanguage(hub?.language);
  const units = choice.units ?? hub?.units ?? "c";
  const theme = choice.theme ?? "auto";
  const firstSteps = choice.firstSteps ?? "shown";
  // Until a new language has loaded, the last one stays up. Before the first, nothing is shown.
  const [catalogue, setCatalogue] = useState(wanted === ENGLISH.language ? ENGLISH : undefined);

  useEffect(() => {
    let current = true;
    loadCatalogue(wanted).then(
      (loaded) => current && setCatalogue(loaded),
      () => setCatalogue((last) => last ?? ENGLISH),
    );
    return () => void (current = false);
  }, [wanted]);

  useEffect(() => {
    if (catalogue) document.documentElement.lang = catalogue.language.locale;
    document.documentElement.dataset.theme = theme;
  }, [catalogue, theme]);

  const locale = useMemo(
    () =>
      catalogue && { ...catalogue, units, theme, firstSteps, format: createFormat(catalogue.language.locale, units) },
    [catalogue, units, theme, firstSteps],
  );
  return locale && <Context value={locale}>{children}</Context>;
}

export function useLocale(): Locale {
  const locale = useContext(Context);
  if (!locale) throw new Error("useLocale needs a LocaleProvider");
  return locale;
}
