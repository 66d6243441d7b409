// The moving parts of switches: blades, levers, and a row of lights along each route that is set.
// Levers and lights grow with distance, so that they can be read and hit from across the layout.

import { Color, Group, MathUtils, Matrix4, Vector3 } from "three";
import { Batch } from "../kit/batch";
import { about, LIVERY, Model, spread } from "../kit/model";
import type { Viewpoint } from "../kit/viewpoint";
import { type Line, reach } from "./line";
import { HALF_GAUGE, type LookOf } from "./looks";
import { railModel } from "./rails";
import type { Blade, Turnout } from "./turnout";

const THROW_S = 0.3;
/** How far an open blade's tip stands from its rail. More than life, to be seen. */
const BLADE_THROW = 0.36;
const BLADE_RANGE = 130;
const LEVER_LENGTH = 2.1;
const LEVER_SWING = 0.6;
const LEVER_FOOT = -0.45;
/** A lever is kept this long on the screen until it has grown `MOST_GROWTH` times. */
const LEVER_PIXELS = 20;
const MOST_GROWTH = 5;

const KNOB = new Color(0xe8231a);
const BLADE = new Color(0xffc878);
const TOY_BLADE = new Color(0xd8382c);
const ROUTE = new Color(0xffd23e);
const HIGHLIGHT = new Color(0x5ff0ff);

/** A lever, as something to point at. */
export interface Handle {
  foot: Vector3;
  knob: Vector3;
}

interface Moving extends Handle {
  turnout: Turnout;
  from: number;
  to: number;
  /** Of the throw from one state to the other, 0 to 1. */
  progress: number;
  /** The lights of each edge. */
  lights: Map<string, Matrix4[]>;
}

function standModel(): Model {
  return new Model()
    .box(0xe4ddcc, about(0, 0.5), [-0.3, 0.08], about(0, 0.7))
    .round(0x33373d, "x", [0, 0.08, 0], 0.42, 0.46, 10);
}

function armModel(): Model {
  return new Model()
    .round(0xf4f4f0, "y", [0, LEVER_LENGTH / 2, 0], LEVER_LENGTH, [0.11, 0.08], 6)
    .ball(LIVERY, [0, LEVER_LENGTH, 0], 0.4);
}

export class Switches extends Group {
  readonly #stands = new Batch(standModel());
  readonly #arms = new Batch(armModel(), { surface: "gloss" });
  readonly #rods = new Batch(new Model().box(0x44484f, [0, 1], [-0.2, 0.2], about(0, 0.09)), { castsShadow: false });
  readonly #blades = new Batch(railModel(), { castsShadow: false });
  readonly #lights = new Batch(new Model().box(LIVERY, about(0, 0.5), [-0.02, 0.03], about(0, 0.13)), {
    surface: "glowing",
    castsShadow: false,
  });
  readonly #batches = [this.#stands, this.#arms, this.#rods, this.#blades, this.#lights];
  readonly #moving = new Map<string, Moving>();
  readonly #lookOf: LookOf;

  constructor(turnouts: Turnout[], lookOf: LookOf, states: ReadonlyMap<string, number>) {
    super();
    this.#lookOf = lookOf;
    this.add(...this.#batches);
    for (const turnout of turnouts) {
      const state = states.get(turnout.switch.objId) ?? 0;
      const foot = turnout.lever.station.beside(turnout.lever.offset, LEVER_FOOT);
      const lights = new Map(turnout.lines.map((line) => [line.edge.objId, lightsAlong(line)]));
      const moving = { turnout, from: state, to: state, progress: 1, foot, knob: foot.clone(), lights };
      this.#moving.set(turnout.switch.objId, moving);
    }
  }

  /** By the switch's objId, as last drawn. */
  get handles(): ReadonlyMap<string, Handle> {
    return this.#moving;
  }

  /** Moves towards the true states, and says whether anything moved. */
  advance(seconds: number, states: ReadonlyMap<string, number>): boolean {
    let moved = false;
    for (const [objId, moving] of this.#moving) {
      const state = states.get(objId) ?? 0;
      if (state !== moving.to) Object.assign(moving, { from: moving.to, to: state, progress: 0 });
      moved ||= moving.progress < 1;
      moving.progress = Math.min(1, moving.progress + seconds / THROW_S);
    }
    return moved;
  }

  draw(view: Viewpoint, highlighted: (objId: string) => boolean): void {
    for (const batch of this.#batches) batch.restart(view.focus);
    for (const [objId, moving] of this.#moving) {
      const growth = MathUtils.clamp((view.metresPerPixel(moving.foot) * LEVER_PIXELS) / LEVER_LENGTH, 1, MOST_GROWTH);
      const lit = highlighted(objId);
      this.#drawLever(moving, growth * (lit ? 1.25 : 1));
      if (!view.sees(moving.foot, 10 + (moving.turnout.lines[0]?.length ?? 0))) continue;
      this.#drawRoute(moving, growth, lit ? HIGHLIGHT : ROUTE);
      if (moving.foot.distanceTo(view.eye) > BLADE_RANGE) continue;
      const { station } = moving.turnout.lever;
      this.#rods.place(reach(station.beside(0, LEVER_FOOT), moving.foot, station.up));
      for (const blade of moving.turnout.blades) this.#drawBlade(moving, blade);
    }
  }

  #drawLever(moving: Moving, size: number): void {
    const { lever, leans } = moving.turnout;
    const matrix = lever.station.matrix(lever.offset, LEVER_FOOT).scale(new Vector3(size, size, size));
    this.#stands.place(matrix);
    matrix.multiply(new Matrix4().makeRotationX(LEVER_SWING * blend(moving, (state) => leans[state] ?? 0)));
    this.#arms.place(matrix, KNOB);
    moving.knob.set(0, LEVER_LENGTH, 0).applyMatrix4(matrix);
  }

  #drawRoute({ turnout, to, lights }: Moving, growth: number, colour: Color): void {
    const [matrix, scale] = [new Matrix4(), new Vector3(Math.min(growth, 2), growth ** 1.7, growth)];
    for (const edge of turnout.switch.openEdges[to] ?? []) {
      for (const light of lights.get(edge) ?? []) this.#lights.place(matrix.copy(light).scale(scale), colour);
    }
  }

  #drawBlade(moving: Moving, { line, side, tip, heel }: Blade): void {
    const { openEdges } = moving.turnout.switch;
    const aside = BLADE_THROW * blend(moving, (state) => (openEdges[state]?.includes(line.edge.objId) ? 0 : 1));
    const toy = this.#lookOf(line) === "toy";
    const { up } = line.at(tip);
    const points = spread(0, 1, 5).map((share) =>
      line.at(MathUtils.lerp(heel, tip, share)).beside(side * (HALF_GAUGE - aside * share), toy ? 0.08 : 0.008),
    );
    points.reduce((from, to) => {
      this.#blades.place(reach(from, to, up), toy ? TOY_BLADE : BLADE);
      return to;
    });
  }
}

/** A quantity that depends on the state, part of the way through a throw. */
function blend({ from, to, progress }: Moving, valueIn: (state: number) => number): number {
  return MathUtils.lerp(valueIn(from), valueIn(to), MathUtils.smoothstep(progress, 0, 1));
}

function lightsAlong(line: Line): Matrix4[] {
  const count = MathUtils.clamp(Math.round(line.length / 2), 1, 24);
  return Array.from({ length: count }, (_, index) => line.at((line.length * (index + 0.5)) / count).matrix());
}
