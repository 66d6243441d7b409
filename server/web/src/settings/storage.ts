// What the page remembers between visits. Where a browser refuses storage, it is remembered until the tab closes.

import { type Signal, signal } from "@preact/signals";

const PREFIX = "highball.";

/** Holds only what could not be stored, so that other tabs' changes are seen. */
const unstored = new Map<string, string | undefined>();

export function recall(key: string): string | undefined {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** `undefined` forgets. */
export function remember(key: string, value: string | undefined): void {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

/** A remembered choice, which is undefined until the member has made it. */
export function choice<const Value extends string>(key: string, values: Value[]): Signal<Value | undefined> {
  const chosen = signal(values.find((value) => value === recall(key)));
  chosen.subscribe((value) => remember(key, value));
  return chosen;
}
