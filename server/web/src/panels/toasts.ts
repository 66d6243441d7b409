// Short messages that appear over the railway and go by themselves.

import { capitalized } from "../state/words";
import { el, fill } from "./dom";

const SHOWN_MS = 5000;

const shelf = el("div", { className: "toasts", role: "alert" });
let timer: ReturnType<typeof setTimeout> | undefined;

/** A new message replaces the last, so a dragged throttle that is refused does not fill the screen. */
export function toast(text: string, kind: "news" | "refusal" = "news"): void {
  // Chat must not push away the reason why a train did not move.
  if (kind === "news" && shelf.querySelector(".refusal")) return;
  // Only what is inside an open dialog is above it.
  const parent = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (shelf.parentElement !== parent) parent.append(shelf);
  if (shelf.textContent !== text) fill(shelf, el("p", { className: `toast ${kind}` }, text));
  clearTimeout(timer);
  timer = setTimeout(() => fill(shelf), SHOWN_MS);
}

function errorInWords(error: unknown): string {
  return capitalized(error instanceof Error ? error.message : String(error));
}

/** Runs a request, and shows why if it fails. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast(errorInWords(error), "refusal");
  }
}
