// Reads taps, drags, pinches and the wheel on a canvas.

import { distance, type Point } from "../overlay/surface";

/** A finger that strays further than this, in pixels, is dragging. */
const TAP_SLOP = 8;

export interface Gestures {
  onTap(at: Point, byMouse: boolean): void;
  onHover(at: Point | undefined): void;
  onPan(right: number, down: number): void;
  onZoom(factor: number, about: Point): void;
}

export function listenForGestures(canvas: HTMLElement, { onTap, onHover, onPan, onZoom }: Gestures): void {
  const pointers = new Map<number, Point>();
  const place = ({ offsetX, offsetY }: MouseEvent) => ({ x: offsetX, y: offsetY });
  let tapStart: Point | undefined;

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    tapStart = pointers.size === 1 ? place(event) : undefined;
  };
  canvas.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), place(event)];
    if (!from) onHover(to);
    if (!from || (tapStart && distance(tapStart, to) < TAP_SLOP)) return;
    tapStart = undefined;
    pointers.set(event.pointerId, to);
    onPan((to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size);
    const other = [...pointers.values()].find((point) => point !== to);
    if (!other) return;
    const between = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
    onZoom(distance(to, other) / Math.max(distance(from, other), 1), between);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    if (tapStart && event.type === "pointerup") onTap(tapStart, event.pointerType === "mouse");
    tapStart = undefined;
  };
  canvas.onpointerleave = () => onHover(undefined);
  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    onZoom(Math.exp(-event.deltaY / 400), place(event));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}
