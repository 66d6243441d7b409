// Lets the tool in hand take a press on a view, before the view turns or pans with it.

import type { Drag } from "../../model/pointer";
import type { Overlay } from "./overlay";

/** How far a press may miss, in pixels. */
const REACH = 22;

export function listenForDrags(surface: HTMLElement, overlay: Overlay, signal: AbortSignal): void {
  const drags = new Map<number, Drag>();
  const aimOf = ({ clientX, clientY }: PointerEvent) => {
    const { left, top } = surface.getBoundingClientRect();
    return overlay.aim({ x: clientX - left, y: clientY - top }, REACH);
  };
  const on = (
    type: "pointerdown" | "pointermove" | "pointerup" | "pointercancel",
    run: (event: PointerEvent) => void,
  ) => surface.addEventListener(type, run, { signal, capture: true });
  const release = ({ pointerId }: PointerEvent) => {
    drags.get(pointerId)?.end();
    drags.delete(pointerId);
  };

  on("pointerdown", (event) => {
    const { target, pointerId, button } = event;
    if (!(target instanceof HTMLCanvasElement) || button !== 0) return;
    const drag = overlay.grab(aimOf(event));
    if (!drag) return;
    drags.set(pointerId, drag);
    target.setPointerCapture(pointerId);
    event.stopImmediatePropagation();
  });
  on("pointermove", (event) => drags.get(event.pointerId)?.moveTo(aimOf(event)));
  on("pointerup", release);
  on("pointercancel", release);
  signal.addEventListener("abort", () => {
    for (const drag of drags.values()) drag.end();
  });
}
