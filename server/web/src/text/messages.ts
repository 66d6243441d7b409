// Looks texts up in the catalogues. Whatever calls `t` while it is rendered follows a change of language.

import { FluentBundle, FluentResource } from "@fluent/bundle";
import { computed, signal } from "@preact/signals";
import british from "./catalogues/en-GB.ftl?raw";
import type { MessageId } from "./ids";
import { type Language, language, locale } from "./language";

export type { MessageId };
export type Values = Record<string, string | number>;

/** Each replaces some or all of the British texts. */
const OTHERS: Record<Language, () => Promise<{ default: string }>> = {
  "en-GB": async () => ({ default: "" }),
  "en-US": () => import("./catalogues/en-US.ftl?raw"),
  de: () => import("./catalogues/de.ftl?raw"),
};

const other = signal("");

const bundle = computed(() => {
  // Isolating marks would be copied with links and file names. Lists wrap names in `bdi` instead.
  const made = new FluentBundle(locale.value, { useIsolating: false });
  for (const source of [british, other.value]) made.addResource(new FluentResource(source), { allowOverrides: true });
  return made;
});

/** Resolves when the texts are in the member's language. */
export async function loadLanguage(): Promise<void> {
  const wanted = language.value;
  const { default: source } = await OTHERS[wanted]();
  if (wanted === language.value) other.value = source;
}

export function t(id: MessageId, values?: Values): string {
  const pattern = bundle.value.getMessage(id)?.value;
  return pattern ? bundle.value.formatPattern(pattern, values) : id;
}

/** For ids that are made from what the server sends. */
export function isMessage(id: string): id is MessageId {
  return bundle.value.hasMessage(id);
}

/** Joins the parts of a remark, leaving out those that are missing. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
