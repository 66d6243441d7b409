// What the schematic's painting functions share: their context, colours, sizes and shapes.

import type { Railway } from "../../model/railway/railway";
import type { Point } from "../overlay/surface";
import type { Diagram } from "./diagram";
import type { Viewport } from "./viewport";

export interface PaintContext {
  brush: CanvasRenderingContext2D;
  viewport: Viewport;
  diagram: Diagram;
  railway: Railway;
}

/** The colours that only the schematic has. */
export const SCHEMATIC_INK = {
  closed: "#66796f",
  occupied: "#ff5a4a",
  wagons: "#c98d62",
  reserved: "#7be07f",
  order: "#ffa8f0",
  stuck: "#b3160c",
};

export const clamp = (size: number, least: number, most: number): number => Math.min(Math.max(size, least), most);

/** The width of a track's line, in pixels. */
export const trackWidthOf = ({ cell }: Viewport): number => clamp(cell * 0.15, 1.5, 5);

export const fontOf = (pixels: number, weight = 600): string => `${weight} ${pixels}px system-ui, sans-serif`;

/** Of lines in grid units, those that are in sight, in pixels. */
export function inSight(viewport: Viewport, lines: (readonly [Point, Point])[]): [Point, Point][] {
  return lines.flatMap(([start, end]): [Point, Point][] => {
    const [from, to] = [viewport.project(start), viewport.project(end)];
    const isOutX = Math.max(from.x, to.x) < 0 || Math.min(from.x, to.x) > viewport.width;
    const isOutY = Math.max(from.y, to.y) < 0 || Math.min(from.y, to.y) > viewport.height;
    return isOutX || isOutY ? [] : [[from, to]];
  });
}

export function strokeLines(brush: CanvasRenderingContext2D, lines: [Point, Point][], colour: string, width: number) {
  Object.assign(brush, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  brush.beginPath();
  for (const [from, to] of lines) {
    brush.moveTo(from.x, from.y);
    brush.lineTo(to.x, to.y);
  }
  brush.stroke();
}

/** Makes the path of an arrowhead whose tip is `size` pixels ahead of a point. Its notch tells tip from tail on a slope. */
export function traceArrow(brush: CanvasRenderingContext2D, { x, y }: Point, ahead: Point, size: number): void {
  const [right, down] = [ahead.x * size, ahead.y * size];
  brush.beginPath();
  brush.moveTo(x + right, y + down);
  brush.lineTo(x - right - down * 0.85, y - down + right * 0.85);
  brush.lineTo(x - right * 0.5, y - down * 0.5);
  brush.lineTo(x - right + down * 0.85, y - down - right * 0.85);
  brush.closePath();
}

export function traceCircle(brush: CanvasRenderingContext2D, { x, y }: Point, radius: number): void {
  brush.beginPath();
  brush.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Fills and outlines the present path. */
export function outlineAndFill(
  brush: CanvasRenderingContext2D,
  fill: string | undefined,
  outline: string,
  width: number,
) {
  Object.assign(brush, { fillStyle: fill, strokeStyle: outline, lineWidth: width });
  brush.stroke();
  if (fill) brush.fill();
}

/** Where something is that faces along an edge, in pixels, and the way that it faces. */
export function facing({ diagram, viewport }: PaintContext, heading: { edge: string; ess: number; isAtoB: boolean }) {
  const bearing = diagram.bearingAt(heading.edge, heading.ess);
  if (!bearing) return undefined;
  const [right, down] = [bearing.along.x * viewport.scale, bearing.along.y * viewport.spacing];
  const length = Math.hypot(right, down) * (heading.isAtoB ? 1 : -1);
  return { at: viewport.project(bearing), ahead: { x: right / length, y: down / length } };
}
