import { findLanguage, LANGUAGES } from "@/i18n/catalogue";
import { setPreference, THEMES, UNITS, useLocale } from "@/i18n/locale";
import { Choice } from "@/ui/form";

/** Each language is named in itself, for someone who cannot read the current one. */
export function LanguageChoice({ hideLabel }: { hideLabel?: boolean }) {
  const { messages, language } = useLocale();
  return (
    <Choice
      label={messages.settings.language}
      hideLabel={hideLabel}
      options={LANGUAGES.map(({ code }) => code)}
      name={(each) => <span lang={each}>{findLanguage(each)?.name}</span>}
      value={language.code}
      onChange={(each) => setPreference("language", each)}
    />
  );
}

export const UNIT_NAMES = { c: "°C, mm, m/s", f: "°F, in, mph" };

export function UnitsChoice() {
  const { messages, units } = useLocale();
  return (
    <Choice
      label={messages.settings.units}
      options={UNITS}
      name={(each) => UNIT_NAMES[each]}
      value={units}
      onChange={(each) => setPreference("units", each)}
    />
  );
}

export function ThemeChoice() {
  const { messages, theme } = useLocale();
  return (
    <Choice
      label={messages.settings.theme}
      options={THEMES}
      name={(each) => messages.settings.themes[each]}
      value={theme}
      onChange={(each) => setPreference("theme", each)}
    />
  );
}
