// The member's language, and the locale in which their numbers and dates are written.

import { computed } from "@preact/signals";
import { choice } from "../settings/storage";

/** Each by its own name. */
export const LANGUAGES = { "en-GB": "English (British)", "en-US": "English (American)", de: "Deutsch" };
export type Language = keyof typeof LANGUAGES;

/** Some systems give names such as `en-US@posix`, which `Intl` throws on. */
const wanted = (globalThis.navigator?.languages ?? [])
  .map((name) => name.replace(/[@.].*/, ""))
  .filter((name) => /^[a-z]{2,3}(-[a-z0-9]{2,8})*$/i.test(name))
  .map((name) => new Intl.Locale(name).maximize());

export const region = wanted[0]?.region;

function browserLanguage(): Language {
  const known = wanted.find(({ language }) => language === "en" || language === "de");
  if (known?.language === "de") return "de";
  return known?.region === "US" || known?.region === "CA" ? "en-US" : "en-GB";
}

export const chosenLanguage = choice("language", Object.keys(LANGUAGES) as Language[]);
export const language = computed(() => chosenLanguage.value ?? browserLanguage());

/** The browser's own, such as Swiss German, unless the member has chosen a language. */
export const locale = computed(() => chosenLanguage.value ?? wanted[0]?.baseName ?? language.value);
