/** The languages and their messages. scripts/catalogues.js makes ./generated from backend/dewline/locales/. */

import english from "@/i18n/generated/en.json";
import { LANGUAGES, type Messages } from "./generated";

export { LANGUAGES };
export type Language = (typeof LANGUAGES)[number];
export type Catalogue = { language: Language; messages: Messages };

type Table = { [key: string]: string | Table };
type Values = Record<string, string | number>;

const PLACEHOLDER = /\{(\w+)(?::plural:([^}]*))?\}/g;

export const findLanguage = (code: string | null | undefined) => LANGUAGES.find((each) => each.code === code);

/** Part of every page's script, so that there is something to show when another language fails to load. */
export const ENGLISH = compile(findLanguage("en")!, english);

export const loadCatalogue = async (language: Language) =>
  language === ENGLISH.language ? ENGLISH : compile(language, (await language.load()).default);

/** Makes a function of each message that has placeholders in English. A translation may leave them out. */
function compile(language: Language, translation: Table): Catalogue {
  const plurals = new Intl.PluralRules(language.locale);
  const numbers = new Intl.NumberFormat(language.locale);

  const fill = (text: string, values: Values) =>
    text.replace(PLACEHOLDER, (_, name: string, forms?: string) => {
      const value = values[name] ?? "";
      if (!forms) return typeof value === "number" ? numbers.format(value) : value;
      const byCategory = Object.fromEntries(forms.split("|").map((form) => form.split(/=(.*)/)));
      return byCategory[plurals.select(Number(value))] ?? byCategory.other;
    });

  function convert(entry: Table[string], original?: Table[string]): unknown {
    if (typeof entry === "string") {
      return String(original).includes("{") ? (values: Values) => fill(entry, values) : entry;
    }
    return Object.fromEntries(
      Object.entries(entry).map(([key, each]) => [key, convert(each, (original as Table)[key])]),
    );
  }
  return { language, messages: convert(translation, english) as Messages };
}
