// Short messages that go by themselves.

import { signal } from "@preact/signals";

const SHOWN_MS = 7000;

const shown = signal<{ text: string; kind: "notice" | "refusal" | "chat" }>();
let timer: ReturnType<typeof setTimeout> | undefined;

/** A new message replaces the last, so a dragged throttle that is refused does not fill the screen. */
export function toast(text: string, kind: "notice" | "refusal" | "chat" = "notice"): void {
  // Chat must not push away the reason why a train did not move.
  if (kind === "chat" && shown.value && shown.value.kind !== "chat") return;
  shown.value = { text, kind };
  clearTimeout(timer);
  timer = setTimeout(clearToast, SHOWN_MS);
}

export function clearToast(): void {
  shown.value = undefined;
}

/** For when the member has gone on to something else, which the refusal would seem to be about. */
export function clearRefusal(): void {
  if (shown.peek()?.kind === "refusal") clearToast();
}

export function showError(error: unknown): void {
  toast(error instanceof Error ? error.message : String(error), "refusal");
}

/** Runs a request, and shows why if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    showError(error);
  }
}

export function Toasts() {
  return (
    <div class="toasts" role="alert">
      {shown.value && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a long one scrolls, which has to work from a keyboard too
        <p class={`toast ${shown.value.kind}`} tabIndex={0}>
          {shown.value.text}
        </p>
      )}
    </div>
  );
}
