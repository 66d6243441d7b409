// A plan's outlines and labels, flat on the ground: one draw for all the lines, and one for all the text.

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  Group,
  LineBasicMaterial,
  LineSegments,
  MeshBasicMaterial,
  Vector3,
} from "three";
import { ASCENT, cornersOf, DESCENT, LABEL_FONT, type Shows } from "../../../geometry/drawing";
import type { Backdrop, Label, Outline } from "../../../protocol";
import { Ribbon } from "../kit/ribbon";
import { paintTexture } from "../kit/textures";
import type { Plan } from "../track/plan";

const INK = new Color(0x22381c);
/** Above the grass, and under the ballast. */
const LIFT = 0.06;
/** In pixels: the picture that holds every text, and the sizes of its font. The more text, the smaller it is set. */
const SHEET = { width: 2048, height: 4096 };
const FONT = { largest: 64, smallest: 10 };
/** In font heights, with a gap that keeps neighbours from bleeding into each other. */
const ROW = ASCENT + DESCENT + 0.2;

export class Drawing extends Group {
  constructor({ outlines = [], labels = [] }: Backdrop, shows: Shows, { anchor, groundLevel }: Plan) {
    super();
    const origin = anchor.clone().setY(groundLevel + LIFT);
    const [lines, texts] = [outlines.filter(shows), labels.filter(shows)];
    if (lines.length > 0) this.add(linework(lines, origin));
    if (texts.length > 0) this.add(lettering(texts, origin));
  }
}

function linework(outlines: Outline[], origin: Vector3): LineSegments {
  const count = outlines.reduce((sum, { points }) => sum + points.length, 0);
  const [positions, pairs] = [new Float32Array(3 * count), new Uint32Array(2 * (count - outlines.length))];
  let [vertex, end] = [0, 0];
  for (const { points } of outlines) {
    for (const [index, [x = 0, z = 0]] of points.entries()) {
      positions[3 * vertex] = x - origin.x;
      positions[3 * vertex + 2] = z - origin.z;
      if (index > 0) [pairs[end++], pairs[end++]] = [vertex - 1, vertex];
      vertex++;
    }
  }
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  const lines = new LineSegments(
    geometry.setIndex(new BufferAttribute(pairs, 1)),
    new LineBasicMaterial({ color: INK }),
  );
  lines.position.copy(origin);
  return lines;
}

/** Where a text is on the sheet, in pixels, and its true width in font heights. */
interface Slot {
  left: number;
  top: number;
  width: number;
  length: number;
}

/** Sets each text once. The largest labels come first, as those that find the sheet full are left out. */
function typeset(labels: Label[]): { font: number; height: number; slots: Map<string, Slot> } {
  const pen = document.createElement("canvas").getContext("2d");
  if (pen) pen.font = `${FONT.largest}px ${LABEL_FONT}`;
  const texts = [...new Set(labels.toSorted((one, other) => other.size - one.size).map(({ text }) => text))];
  const lengths = texts.map((text) => (pen?.measureText(text).width ?? 0) / FONT.largest);
  // The ends of the rows are wasted, which may be nearly half of them.
  const area = 2 * ROW * lengths.reduce((sum, length) => sum + length + 1, 0);
  const font = Math.max(FONT.smallest, Math.min(FONT.largest, Math.sqrt((SHEET.width * SHEET.height) / area)));

  const slots = new Map<string, Slot>();
  let [left, top] = [0, 0];
  for (const [index, text] of texts.entries()) {
    const length = lengths[index] ?? 0;
    const width = Math.min(length * font, SHEET.width);
    if (left + width > SHEET.width) [left, top] = [0, top + ROW * font];
    if (top + ROW * font > SHEET.height) break;
    slots.set(text, { left, top, width, length });
    left += width + font;
  }
  return { font, height: Math.min(Math.ceil(top + ROW * font), SHEET.height), slots };
}

function lettering(labels: Label[], origin: Vector3): Ribbon {
  const { font, height, slots } = typeset(labels);
  const map = paintTexture(SHEET.width, height, (pen) => {
    pen.font = `${font}px ${LABEL_FONT}`;
    pen.fillStyle = INK.getStyle();
    for (const [text, { left, top, width }] of slots) pen.fillText(text, left, top + ASCENT * font, width);
  });
  const ribbon = new Ribbon(origin, new MeshBasicMaterial({ map, transparent: true, depthWrite: false }));
  for (const label of labels) {
    const slot = slots.get(label.text);
    if (!slot) continue;
    const corners = cornersOf(label, slot.length).map(([x, z]) => new Vector3(x, origin.y, z));
    ribbon.sweep(label, corners.slice(2).reverse(), corners.slice(0, 2), INK, (_, isTop, isRight) => [
      (slot.left + isRight * slot.width) / SHEET.width,
      1 - (slot.top + (1 - isTop) * (ASCENT + DESCENT) * font) / height,
    ]);
  }
  return ribbon;
}
