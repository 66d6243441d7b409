// The barriers of level crossings. Their booms swing, and their lamps flash in turn until the booms are up again.

import { Color, Group, MathUtils, Matrix4, Vector3 } from "three";
import { headingOf } from "../../../model/motion/turntables";
import type { LevelCrossing } from "../../../protocol";
import { Batch } from "../kit/batch";
import { about, LIVERY, Model, SIDES, standing } from "../kit/model";
import type { Viewpoint } from "../kit/viewpoint";
import { IRON, SIGNAL_RED } from "../trains/parts";

const SWING_S = 1.6;
const FLASH_S = 0.5;
const UPRIGHT = 1.45;
const PIVOT_HEIGHT = 1.05;
const LAMP_HEIGHT = 2.35;
const STRIPES = 7;
/** In metres a pixel. Beyond it a barrier is too small to see. */
const DETAIL = 2;
const WHITE = 0xf6f6f0;
const [LIT, DARK] = [new Color(0xff2a1a), new Color(0x40120e)];

const [matrix, step] = [new Matrix4(), new Matrix4()];

/** The boom reaches along +x, so traffic comes along z. */
function post(): Model {
  const model = new Model()
    .box(0xb8b5ac, about(0, 0.3), [-1, 0.1], about(0, 0.3))
    .box(WHITE, about(0, 0.2), [0.1, 1.25], about(0, 0.2))
    .round(WHITE, "y", [0, 2.3, 0], 2.4, 0.06, 6)
    .box(IRON, about(0, 0.6), about(LAMP_HEIGHT, 0.26), about(0, 0.08));
  for (const lean of SIDES) {
    const arm = (finish: number, half: number, depth: number) => {
      const [low, high] = [3.2 - 0.4 * lean, 3.2 + 0.4 * lean];
      // biome-ignore format: an outline reads best on one line
      model.crosswise(finish, [[-0.6, low - half], [0.6, high - half], [0.6, high + half], [-0.6, low + half]], about(0, depth));
    };
    arm(SIGNAL_RED, 0.15, 0.07);
    arm(WHITE, 0.07, 0.08);
  }
  return model;
}

/** From its pivot to x = 1. */
function boom(): Model {
  const model = new Model().box(IRON, [-0.14, 0], about(0, 0.16), about(0.27, 0.07));
  for (let stripe = 0; stripe < STRIPES; stripe++) {
    const along: [number, number] = [stripe / STRIPES, (stripe + 1) / STRIPES];
    model.box(stripe % 2 ? WHITE : SIGNAL_RED, along, about(0, 0.1), about(0.27, 0.06));
  }
  return model;
}

export class Barriers extends Group {
  readonly #posts = new Batch(post(), { castsShadow: false });
  readonly #booms = new Batch(boom());
  readonly #lamps = new Batch(new Model().round(LIVERY, "z", [0, 0, 0], 0.22, 0.19, 10), {
    surface: "glowing",
    castsShadow: false,
  });
  #crossings: ReadonlyMap<string, LevelCrossing> = new Map();
  /** How far down each crossing's booms are, from 0 to 1. */
  #lowered = new Map<string, number>();
  #seconds = 0;

  constructor() {
    super();
    this.add(this.#posts, this.#booms, this.#lamps);
  }

  /** Says whether anything now looks different. */
  advance(seconds: number, crossings: ReadonlyMap<string, LevelCrossing>): boolean {
    let changed = crossings !== this.#crossings;
    const [side, lowered] = [this.#litSide, new Map<string, number>()];
    this.#seconds += seconds;
    for (const { id, closed } of crossings.values()) {
      const before = this.#lowered.get(id) ?? Number(closed);
      const now = MathUtils.clamp(before + (closed ? seconds : -seconds) / SWING_S, 0, 1);
      lowered.set(id, now);
      changed ||= now !== before || (now > 0 && side !== this.#litSide);
    }
    [this.#crossings, this.#lowered] = [crossings, lowered];
    return changed;
  }

  draw(view: Viewpoint): void {
    for (const batch of [this.#posts, this.#booms, this.#lamps]) batch.restart(view.focus);
    for (const { id, barriers } of this.#crossings.values()) {
      const lowered = this.#lowered.get(id) ?? 0;
      for (const { post, tip } of barriers) {
        const foot = new Vector3(...post);
        const span = new Vector3(...tip).sub(foot);
        if (view.metresPerPixel(foot) > DETAIL || !view.sees(foot, span.length() + 4)) continue;
        const stance = standing(foot, headingOf(span.toArray()));
        this.#posts.place(stance);
        step.makeRotationZ(UPRIGHT * (1 - MathUtils.smoothstep(lowered, 0, 1))).setPosition(0, PIVOT_HEIGHT, 0);
        this.#booms.place(matrix.multiplyMatrices(stance, step).scale(new Vector3(span.length(), 1, 1)));
        for (const side of SIDES) {
          matrix.multiplyMatrices(stance, step.makeTranslation(side * 0.34, LAMP_HEIGHT, 0));
          this.#lamps.place(matrix, lowered > 0 && side === this.#litSide ? LIT : DARK);
        }
      }
    }
  }

  get #litSide(): number {
    return Math.floor(this.#seconds / FLASH_S) % 2 ? 1 : -1;
  }
}
