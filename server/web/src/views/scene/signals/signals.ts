// Signals beside the track, and arrows along each route. However many there are, they take three draws.

import { Color, Group, Matrix4, Vector3 } from "three";
import { waymarks } from "../../../geometry/route-line";
import { headingOf } from "../../../model/motion/turntables";
import type { Railway } from "../../../model/railway/railway";
import { LAMP_HEIGHT, shownSignals } from "../../../model/railway/signalling";
import type { Aspect } from "../../../protocol";
import { ASPECT_INK, INK } from "../../overlay/ink";
import { Batch } from "../kit/batch";
import { about, LIVERY, Model, SIDES, standing } from "../kit/model";
import type { Viewpoint } from "../kit/viewpoint";
import { IRON } from "../trains/parts";

/** In metres a pixel. Beyond it a signal is too small to see. */
const DETAIL = 1.5;
/** Beyond it only the lamp shows. */
const MAST_DETAIL = 0.5;
const LAMP_RADIUS = 0.22;
/** A far lamp is drawn this large, as a real one seems, so that it can be read in time. */
const LEAST_LAMP_PIXELS = 2.6;
const LAMPS: Record<Aspect, { height: number; colour: Color }> = {
  red: { height: LAMP_HEIGHT - 0.52, colour: new Color(ASPECT_INK.red) },
  yellow: { height: LAMP_HEIGHT, colour: new Color(ASPECT_INK.yellow) },
  green: { height: LAMP_HEIGHT + 0.52, colour: new Color(ASPECT_INK.green) },
};
const [SET, CANCELLED] = [new Color(INK.route), new Color(INK.buffer)];
/** In metres: just over the rails. */
const ARROW_HEIGHT = 0.12;

const [place, step] = [new Vector3(), new Matrix4()];

/** Its trains run along +x, so it faces -x. */
function mast(): Model {
  const model = new Model()
    .box(0xb8b5ac, about(0.15, 0.28), [-1.2, 0.1], about(0, 0.28))
    .round(0xe8e8e0, "y", [0.15, LAMP_HEIGHT / 2, 0], LAMP_HEIGHT, 0.08, 6)
    .box(IRON, [0, 0.34], about(LAMP_HEIGHT, 0.86), about(0, 0.32))
    .box(0xf6f6f0, [0.04, 0.08], about(LAMP_HEIGHT, 0.96), about(0, 0.42));
  for (const { height } of Object.values(LAMPS)) {
    model.round(0x0c0d0e, "x", [0, height, 0], 0.04, 0.18, 8);
    model.box(IRON, [-0.3, 0], about(height + 0.24, 0.015), about(0, 0.2));
  }
  return model;
}

function arrow(): Model {
  const model = new Model();
  for (const side of SIDES) {
    // biome-ignore format: an outline reads best on one line
    const barb = (y: number): [number, number, number][] => [[0.6, y, 0], [0, y, 0], [-0.6, y, side * 0.55], [0, y, side * 0.55]];
    model.loft(LIVERY, barb(ARROW_HEIGHT - 0.04), barb(ARROW_HEIGHT));
  }
  return model;
}

export class Signals extends Group {
  readonly #masts = new Batch(mast(), { castsShadow: false });
  readonly #lamps = new Batch(new Model().ball(LIVERY, [0, 0, 0], 1), { surface: "glowing", castsShadow: false });
  readonly #arrows = new Batch(arrow(), { surface: "glowing", castsShadow: false });

  constructor() {
    super();
    this.add(this.#masts, this.#lamps, this.#arrows);
  }

  draw(view: Viewpoint, railway: Railway): void {
    for (const batch of [this.#masts, this.#lamps, this.#arrows]) batch.restart(view.focus);
    const isSeen = (radius: number) => view.metresPerPixel(place) < DETAIL && view.sees(place, radius);
    for (const { foot, forward, aspect } of shownSignals(railway)) {
      place.fromArray(foot);
      if (!isSeen(LAMP_HEIGHT + 2)) continue;
      const stance = standing(place, headingOf(forward));
      if (view.metresPerPixel(place) < MAST_DETAIL) this.#masts.place(stance);
      const { height, colour } = LAMPS[aspect] ?? LAMPS.red;
      const size = Math.max(LAMP_RADIUS, LEAST_LAMP_PIXELS * view.metresPerPixel(place));
      this.#lamps.place(stance.multiply(step.makeScale(size, size, size).setPosition(-0.03, height, 0)), colour);
    }

    const { track, signalling } = railway;
    for (const route of signalling.routes.values()) {
      for (const { position, forward } of track ? waymarks(track, route) : []) {
        place.fromArray(position);
        if (!isSeen(3)) continue;
        const size = Math.min(Math.max(1, 7 * view.metresPerPixel(place)), 3);
        this.#arrows.place(standing(place, headingOf(forward), size), route.cancelled ? CANCELLED : SET);
      }
    }
  }
}
