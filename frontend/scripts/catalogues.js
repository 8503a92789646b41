// Turns the [language] and [dashboard] tables of the hub's catalogues into modules, in src/i18n/generated/ or in the
// folder given: one for each language, so that a browser loads only its own, and an index with the types of English.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "smol-toml";

const [source = "../backend/dewline/locales", target = "src/i18n/generated"] = process.argv.slice(2);

const isTable = (value) => typeof value === "object";
const placeholders = (text) => [...text.matchAll(/\{(\w+)(:plural:[^{}]*\bother=[^{}]*)?\}/g)];

/** Each language's tables by its code. */
function readCatalogues() {
  const files = readdirSync(source).filter((file) => file.endsWith(".toml"));
  const read = (file) => [basename(file, ".toml"), parse(readFileSync(join(source, file), "utf8"))];
  return Object.fromEntries(files.sort().map(read));
}

function fail(path, problem) {
  console.error(`${path}: ${problem}`);
  process.exit(1);
}

/** A translation with its gaps filled from English. A table that is empty in English may have any keys. */
function withFallback(english, translated, path) {
  if (translated === undefined) return english;
  if (typeof translated !== typeof english) fail(path, "English has no such message");
  if (isTable(english)) {
    if (!Object.keys(english).length) return translated;
    const keys = Object.keys({ ...english, ...translated });
    return Object.fromEntries(keys.map((key) => [key, withFallback(english[key], translated[key], `${path}.${key}`)]));
  }
  const known = placeholders(english).map(([, name]) => name);
  const rest = placeholders(translated).reduce(
    (text, [placeholder, name]) => (known.includes(name) ? text.replace(placeholder, "") : text),
    translated,
  );
  if (/[{}]/.test(rest)) fail(path, `a placeholder is malformed, or is not in the English message: ${translated}`);
  return translated;
}

/** A message with placeholders is a function of their values. One that picks a plural must be a number. */
function typeOf(entry) {
  if (isTable(entry)) {
    const members = Object.entries(entry).map(([key, each]) => `${JSON.stringify(key)}: ${typeOf(each)};\n`);
    return members.length ? `{\n${members.join("")}}` : "Record<string, string>";
  }
  const values = {};
  for (const [, name, plural] of placeholders(entry)) values[name] = plural ? "number" : (values[name] ?? "Value");
  const members = Object.entries(values).map(([name, type]) => `${name}: ${type}`);
  return members.length ? `(values: { ${members.join("; ")} }) => string` : "string";
}

/** 0 is Sunday. Worked out here, as Firefox cannot tell. */
function firstWeekday(tag) {
  const locale = new Intl.Locale(tag);
  return (locale.getWeekInfo?.() ?? locale.weekInfo).firstDay % 7;
}

const catalogues = readCatalogues();
const english = catalogues.en.dashboard;
const files = {};
const languages = Object.entries(catalogues).map(([code, { language, dashboard }]) => {
  if (!language?.name || !language.locale) fail(`${code}.toml`, "[language] needs a name and a locale");
  const messages = withFallback(english, dashboard, `${code}.toml: dashboard`);
  files[`${code}.json`] = JSON.stringify(messages);
  const { name, locale } = language;
  const facts = { code, name, locale, firstWeekday: firstWeekday(locale), noScript: messages.shell.noScript };
  return `{ ...${JSON.stringify(facts)}, load: () => import("./${code}.json") },\n`;
});
files["index.ts"] = `// Made by scripts/catalogues.js. Do not edit.
export const LANGUAGES = [\n${languages.join("")}];
type Value = string | number;
export type Messages = ${typeOf(english)};
`;

mkdirSync(target, { recursive: true });
for (const [name, text] of Object.entries(files)) writeFileSync(join(target, name), text);
