// The moving parts of switches: blades, levers, and a row of lights along each route that is set.
// Levers and lights grow with distance, so that they can be read and hit from across the layout.

import { Color, Group, MathUtils, Matrix4, Vector3 } from "three";
import { difference, switchesOf } from "../../../geometry/track-index";
import type { Railway } from "../../../model/railway/railway";
import type { Switch } from "../../../protocol";
import { switchOf } from "../../../protocol/obj-id";
import { Batch } from "../kit/batch";
import { Grid } from "../kit/grid";
import { about, LIVERY, Model, spread } from "../kit/model";
import type { Viewpoint } from "../kit/viewpoint";
import { type Line, reach, type Segment } from "./line";
import { HALF_GAUGE, type LookOf } from "./looks";
import type { Plan } from "./plan";
import { railModel } from "./rails";
import { type Blade, findTurnout, type Turnout } from "./turnout";

const THROW_S = 0.3;
/** How far an open blade's tip stands from its rail. More than life, to be seen. */
const BLADE_THROW = 0.36;
const BLADE_RANGE = 130;
const LEVER_LENGTH = 2.1;
const LEVER_SWING = 0.6;
const LEVER_FOOT = -0.45;
/** A lever that is higher above the ground than its stand is deep gets a post, made of a rod. */
const STAND_DEPTH = 0.3;
const POST = new Vector3(1, 0, 0);
/** A lever is kept this long on the screen until it has grown `MOST_GROWTH` times. */
const LEVER_PIXELS = 20;
const MOST_GROWTH = 5;

export const KNOB = new Color(0xe8231a);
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
    .box(0xe4ddcc, about(0, 0.5), [-STAND_DEPTH, 0.08], about(0, 0.7))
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
  readonly #feet = new Grid<Vector3>(20, (foot) => foot);
  readonly #plan: Plan;
  readonly #lookOf: LookOf;
  readonly #railway: Railway;
  #devices: Switch[] = [];

  constructor(plan: Plan, lookOf: LookOf, railway: Railway) {
    super();
    this.#plan = plan;
    this.#lookOf = lookOf;
    this.#railway = railway;
    this.add(...this.#batches);
  }

  /** Takes up the plan's switches. Those on `affected` segments are sited again, as new track may be under a lever. */
  follow(affected: Iterable<Segment>): void {
    const { track } = this.#plan;
    for (const { objId } of difference(this.#devices, track.switches).gone) this.#remove(objId);
    this.#devices = track.switches;
    for (const objId of new Set([...affected].map(({ line }) => switchOf(line.edge.piece)))) {
      const device = switchesOf(track).get(objId);
      if (device && !device.turntable) this.#site(device);
    }
  }

  bladesOn(line: Line): Blade[] {
    return this.#moving.get(switchOf(line.edge.piece))?.turnout.blades.filter((blade) => blade.line === line) ?? [];
  }

  /** By the switch's objId, as last drawn. */
  get handles(): ReadonlyMap<string, Handle> {
    return this.#moving;
  }

  /** Moves towards the true states, and says whether anything moved. */
  advance(seconds: number): boolean {
    let moved = false;
    for (const [objId, moving] of this.#moving) {
      const state = this.#railway.switches.get(objId) ?? 0;
      if (state !== moving.to) Object.assign(moving, { from: moving.to, to: state, progress: 0 });
      moved ||= moving.progress < 1;
      moving.progress = Math.min(1, moving.progress + seconds / THROW_S);
    }
    return moved;
  }

  draw(view: Viewpoint, highlighted: (objId: string) => boolean): void {
    for (const batch of this.#batches) batch.restart(view.focus);
    for (const [objId, moving] of this.#moving) {
      const growth = growthAt(view, moving.foot);
      const lit = highlighted(objId);
      this.#drawLever(moving, growth * (lit ? 1.25 : 1));
      if (!view.sees(moving.foot, 10 + (moving.turnout.lines[0]?.length ?? 0))) continue;
      this.#drawRoute(moving, growth, lit ? HIGHLIGHT : ROUTE);
      const ground = moving.foot.clone().setY(this.#plan.groundLevel);
      if (moving.foot.y > ground.y + STAND_DEPTH) this.#rods.place(reach(ground, moving.foot, POST));
      if (moving.foot.distanceTo(view.eye) > BLADE_RANGE) continue;
      const { station } = moving.turnout.lever;
      this.#rods.place(reach(station.beside(0, LEVER_FOOT), moving.foot, station.up));
      for (const blade of moving.turnout.blades) this.#drawBlade(moving, blade);
    }
  }

  #site(device: Switch): void {
    const state = this.#railway.switches.get(device.objId) ?? 0;
    const { from = state, to = state, progress = 1 } = this.#moving.get(device.objId) ?? {};
    this.#remove(device.objId);
    const turnout = findTurnout(this.#plan, device, this.#feet);
    if (!turnout?.lines.every(({ edge }) => this.#railway.shows(edge))) return;
    const foot = turnout.lever.station.beside(turnout.lever.offset, LEVER_FOOT);
    const lights = new Map(turnout.lines.map((line) => [line.edge.objId, lightsAlong(line)]));
    this.#feet.add(foot);
    this.#moving.set(device.objId, { turnout, from, to, progress, foot, knob: foot.clone(), lights });
  }

  #remove(objId: string): void {
    const moving = this.#moving.get(objId);
    if (moving) this.#feet.delete(moving.foot);
    this.#moving.delete(objId);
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
    const toy = this.#lookOf(line.edge) === "toy";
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

/** How many times life size a lever or a knob is drawn there. */
export function growthAt(view: Viewpoint, place: Vector3): number {
  return MathUtils.clamp((view.metresPerPixel(place) * LEVER_PIXELS) / LEVER_LENGTH, 1, MOST_GROWTH);
}

/** A quantity that depends on the state, part of the way through a throw. */
function blend({ from, to, progress }: Moving, valueIn: (state: number) => number): number {
  return MathUtils.lerp(valueIn(from), valueIn(to), MathUtils.smoothstep(progress, 0, 1));
}

function lightsAlong(line: Line): Matrix4[] {
  const count = MathUtils.clamp(Math.round(line.length / 2), 1, 24);
  return Array.from({ length: count }, (_, index) => line.at((line.length * (index + 0.5)) / count).matrix());
}
