// Looks texts up in the catalogues. Whatever calls `t` while it is rendered follows a change of language.

import { FluentBundle, FluentResource } from "@fluent/bundle";
import { computed, signal } from "@preact/signals";
import type { MessageId } from "./ids";
import { type Language, language, locale } from "./language";

export type { MessageId };
export type Values = Record<string, string | number>;

const BRITISH = import.meta.glob<string>("./catalogues/**/en-GB.ftl", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Each replaces some or all of the British texts. */
const OTHERS: Record<Language, Record<string, () => Promise<string>>> = {
  "en-GB": {},
  "en-US": import.meta.glob<string>("./catalogues/**/en-US.ftl", { query: "?raw", import: "default" }),
  de: import.meta.glob<string>("./catalogues/**/de.ftl", { query: "?raw", import: "default" }),
};

const other = signal<string[]>([]);

const bundle = computed(() => {
  // Isolating marks would be copied with links and file names. Lists wrap names in `bdi` instead.
  const made = new FluentBundle(locale.value, { useIsolating: false });
  for (const source of [...Object.values(BRITISH), ...other.value]) {
    made.addResource(new FluentResource(source), { allowOverrides: true });
  }
  return made;
});

/** Resolves when the texts are in the member's language. */
export async function loadLanguage(): Promise<void> {
  const wanted = language.value;
  const sources = await Promise.all(Object.values(OTHERS[wanted]).map((load) => load()));
  if (wanted === language.value) other.value = sources;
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
