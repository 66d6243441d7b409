// Whole spots picked out along their track: those of a member's next work, and those that are proposed.

import { edgesOf } from "../../geometry/track-index";
import type { Railway } from "../../model/railway/railway";
import type { Spot } from "../../protocol";
import type { Projection } from "./surface";

/** In metres, and at least and at most in pixels. */
const WIDTH = { metres: 3.5, least: 7, most: 14 };

export function paintBand(
  brush: CanvasRenderingContext2D,
  view: Projection,
  { track, shows }: Railway,
  { edges }: Spot,
  colour: string,
): void {
  const own = track ? edges.flatMap((id) => edgesOf(track).get(id) ?? []).filter(shows) : [];
  const lines = own.map(({ geometry }) => geometry?.trackCoordinates ?? []);
  const first = lines[0]?.[0];
  if (!first) return;
  const path = new Path2D();
  for (const line of lines) {
    const pixels = line.map((point) => view.project(point));
    // A point behind the eye breaks the line.
    for (const [index, at] of pixels.entries()) if (at) path[pixels[index - 1] ? "lineTo" : "moveTo"](at.x, at.y);
  }
  brush.save();
  brush.lineWidth = Math.min(Math.max(view.pixelsPerMetre(first) * WIDTH.metres, WIDTH.least), WIDTH.most);
  brush.lineCap = "butt";
  brush.strokeStyle = colour;
  brush.globalAlpha = 0.45;
  brush.stroke(path);
  brush.restore();
}
