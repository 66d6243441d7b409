// Paints the map's signals and routes.

import { waymarks } from "../../geometry/route-line";
import type { Railway } from "../../model/railway/railway";
import { shownSignals } from "../../model/railway/signalling";
import { ASPECT_INK, INK } from "../overlay/ink";
import { type Easel, stroke } from "./painting";

/** In pixels a metre. From further off, signals would hide the track. */
const SIGNAL_SCALE = 0.2;

/** Each ends in an arrowhead. */
export function paintRoutes(easel: Easel, { track, signalling }: Railway): void {
  const { gauge, viewport } = easel;
  for (const route of signalling.routes.values()) {
    const marks = track ? waymarks(track, route) : [];
    const goal = marks.at(-1);
    if (!goal) continue;
    const [[x, y, z], [east, , south], size] = [goal.position, goal.forward, (2.6 * gauge) / viewport.scale];
    const barb = (side: number) => [x - (east + side * south) * size, y, z - (south - side * east) * size];
    const lines = [marks.map(({ position }) => position), [barb(0.8), goal.position, barb(-0.8)]];
    stroke(easel, lines, route.cancelled ? INK.buffer : INK.route, gauge * 1.4);
  }
}

/** Each is a lamp on its drivers' right, with a stem that they come to first. */
export function paintSignals({ brush, gauge, viewport }: Easel, railway: Railway): void {
  if (viewport.scale < SIGNAL_SCALE) return;
  const stems = new Path2D();
  const lamps = new Map(Object.keys(ASPECT_INK).map((aspect) => [aspect, new Path2D()]));
  const [aside, radius] = [Math.max(2.6 * gauge, 2.2 * viewport.scale), 1.15 * gauge];
  for (const { position, forward, aspect } of shownSignals(railway)) {
    const on = viewport.project(position);
    if (on.x < 0 || on.y < 0 || on.x > viewport.width || on.y > viewport.height) continue;
    const [east = 0, , south = 0] = forward;
    const [x, y] = [on.x - south * aside, on.y + east * aside];
    const [backX, backY] = [-east * 3 * gauge, -south * 3 * gauge];
    stems.moveTo(on.x + backX, on.y + backY);
    stems.lineTo(x + backX, y + backY);
    stems.lineTo(x, y);
    lamps.get(aspect)?.moveTo(x + radius, y);
    lamps.get(aspect)?.arc(x, y, radius, 0, 2 * Math.PI);
  }
  Object.assign(brush, { strokeStyle: INK.open, lineWidth: gauge * 0.4 });
  brush.stroke(stems);
  for (const [aspect, colour] of Object.entries(ASPECT_INK)) {
    brush.fillStyle = colour;
    brush.fill(lamps.get(aspect) ?? new Path2D());
  }
}
