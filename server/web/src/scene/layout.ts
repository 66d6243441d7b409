// Everything that is built from one track: the board, the scenery, the track itself and its switches.

import { Group, type Vector3 } from "three";
import type { Track } from "../protocol";
import type { Railway } from "../state/railway";
import { discard } from "./kit/discard";
import { buildBoard } from "./land/board";
import { buildScenery } from "./land/scenery";
import { Terrain } from "./land/terrain";
import { buildBed } from "./track/bed";
import type { LookOf } from "./track/looks";
import { buildMarkings } from "./track/markings";
import { Plan } from "./track/plan";
import { Rails } from "./track/rails";
import { buildStructures } from "./track/structures";
import { Switches } from "./track/switches";
import { type Blade, findTurnouts } from "./track/turnout";

export class Layout extends Group {
  readonly plan: Plan;
  readonly terrain: Terrain;
  readonly switches: Switches;
  readonly #blades: Blade[];
  readonly #lookOf: LookOf;
  readonly #railway: Railway;
  #markings: Group | undefined;
  /** The parts that depend on the look. */
  #dressing: { parts: Group; rails: Rails } | undefined;

  constructor(track: Track, railway: Railway) {
    super();
    this.#railway = railway;
    this.plan = new Plan(track);
    this.terrain = new Terrain(this.plan);
    this.#lookOf = ({ edge }) => railway.pieceLooks.get(edge.piece) ?? railway.look;
    const turnouts = findTurnouts(this.plan);
    this.#blades = turnouts.flatMap(({ blades }) => blades);
    this.switches = new Switches(turnouts, this.#lookOf, railway.switches);
    this.add(buildBoard(this.terrain), buildScenery(this.plan, this.terrain), this.switches);
  }

  /** The track is built anew when it is next drawn, so many changes at once cost no more than one. */
  forgetLooks(): void {
    if (this.#dressing) discard(this.#dressing.parts);
    this.#dressing = undefined;
  }

  forgetSpots(): void {
    if (this.#markings) discard(this.#markings);
    this.#markings = undefined;
  }

  drawTrack(eye: Vector3): void {
    if (!this.#markings) {
      this.#markings = buildMarkings(this.plan, this.#railway.spots.values());
      this.add(this.#markings);
    }
    this.#dressing ??= this.#dress();
    this.#dressing.rails.layAround(eye);
  }

  #dress(): { parts: Group; rails: Rails } {
    const rails = new Rails(this.plan, this.#lookOf, this.#blades);
    const parts = new Group().add(buildBed(this.plan, this.#lookOf), buildStructures(this.plan, this.#lookOf), rails);
    this.add(parts);
    return { parts, rails };
  }
}
