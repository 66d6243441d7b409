// Mouse and touch on the canvas, as gestures. Places are in pixels from its top left corner.

import { Vector2 } from "three";

export interface Gestures {
  turn(by: Vector2): void;
  pan(by: Vector2): void;
  zoom(factor: number, at: Vector2): void;
  tap(at: Vector2, byFinger: boolean): void;
  hover(at: Vector2 | undefined): void;
}

/** A press that wanders less than this is still a tap. */
const TAP_PIXELS = 8;

/** One pointer turns. Two pinch and pan, and so does a mouse with another button or with Shift. */
export function listen(canvas: HTMLCanvasElement, gestures: Gestures, signal: AbortSignal): void {
  const pointers = new Map<number, Vector2>();
  let tapStart: Vector2 | undefined;
  const placeOf = (event: MouseEvent) => {
    const { left, top } = canvas.getBoundingClientRect();
    return new Vector2(event.clientX - left, event.clientY - top);
  };
  const on = <K extends keyof HTMLElementEventMap>(type: K, handler: (event: HTMLElementEventMap[K]) => void) =>
    canvas.addEventListener(type, handler, { signal, passive: false });

  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    tapStart = pointers.size === 1 && event.button === 0 ? placeOf(event) : undefined;
  });
  on("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), placeOf(event)];
    if (!before) return gestures.hover(now);
    if (tapStart && tapStart.distanceTo(now) < TAP_PIXELS) return;
    tapStart = undefined;
    pointers.set(event.pointerId, now);
    const moved = now.clone().sub(before);
    const other = [...pointers.values()].find((place) => place !== now);
    if (other) {
      gestures.pan(moved.divideScalar(2));
      gestures.zoom((other.distanceTo(before) + 1) / (other.distanceTo(now) + 1), now.clone().lerp(other, 0.5));
    } else if (event.buttons > 1 || event.shiftKey) gestures.pan(moved);
    else gestures.turn(moved);
  });
  on("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && tapStart) gestures.tap(tapStart, event.pointerType === "touch");
  });
  on("pointercancel", (event) => pointers.delete(event.pointerId));
  on("pointerleave", () => gestures.hover(undefined));
  on("contextmenu", (event) => event.preventDefault());
  on("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as a slow wheel with Control held.
    gestures.zoom(Math.exp(pixels * (event.ctrlKey ? 0.01 : 0.0015)), placeOf(event));
  });
}
