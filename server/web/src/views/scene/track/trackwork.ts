// The track as it is drawn. Every fixed part belongs to one segment, so an edit costs only the segments near it,
// and a layout of any size takes the same few draws.

import { Group } from "three";
import type { Railway } from "../../../model/railway/railway";
import type { Layer } from "../kit/layer";
import type { Viewpoint } from "../kit/viewpoint";
import { Bed } from "./bed";
import { Coaster } from "./coaster";
import { Decks } from "./decks";
import { Fittings } from "./fittings";
import type { Segment } from "./line";
import type { LookOf } from "./looks";
import { Markings } from "./markings";
import { Piers } from "./piers";
import type { Alteration, Plan } from "./plan";
import { Rails } from "./rails";
import { type Handle, Switches } from "./switches";
import { Tunnels } from "./tunnels";
import { Turntables } from "./turntables";

/** In metres. Track further off than this makes no difference to a bank, a pier, a support or a lever. */
const INFLUENCE = 12;
/** After an edit of more segments, laying them all again is quicker than finding the neighbours. */
const MOST_NEIGHBOURLY = 2000;

export class Trackwork extends Group {
  readonly #plan: Plan;
  readonly #railway: Railway;
  readonly #layers: (Layer & { lay(segment: Segment): void })[];
  readonly #markings: Markings;
  readonly #rails: Rails;
  readonly #switches: Switches;
  readonly #turntables: Turntables;
  /** They are laid when next drawn, so many changes at once cost no more than one. */
  #stale: Set<Segment>;

  constructor(plan: Plan, railway: Railway) {
    super();
    this.#plan = plan;
    this.#railway = railway;
    const lookOf: LookOf = ({ piece }) => railway.pieceLooks.get(piece) ?? railway.look;
    this.#markings = new Markings(plan);
    this.#layers = [
      ...[Bed, Piers, Coaster, Fittings, Tunnels].map((Kind) => new Kind(plan, lookOf)),
      this.#markings,
      new Decks(plan),
    ];
    this.#switches = new Switches(plan, lookOf, railway);
    this.#turntables = new Turntables(plan, lookOf, railway.shows);
    this.#rails = new Rails(plan, lookOf, railway.shows, (line) => this.#switches.bladesOn(line));
    this.add(...this.#layers, this.#rails, this.#switches, this.#turntables);
    this.#stale = new Set(plan.segments);
    this.#switches.follow(this.#stale);
    this.matchSpots();
  }

  /** What can be tapped to set a switch, with the switch's objId, as last drawn. */
  get handles(): [string, Handle][] {
    return [...this.#switches.handles, ...this.#turntables.handles];
  }

  handle(objId: string): Handle | undefined {
    return this.#switches.handles.get(objId) ?? this.#turntables.handles.get(objId);
  }

  follow({ gone, come }: Alteration): void {
    const plan = this.#plan;
    for (const segment of gone) {
      this.#stale.delete(segment);
      for (const layer of this.#layers) layer.release(segment);
    }
    const edited = [...gone, ...come];
    const around = ({ from, to }: Segment) => plan.near(from.position, INFLUENCE + to.ess - from.ess);
    const affected = new Set(edited.length > MOST_NEIGHBOURLY ? plan.segments : edited.flatMap(around));
    this.#spoil(affected);
    this.#switches.follow(affected);
  }

  /** Takes up the look of one piece, or of them all. */
  matchLook(piece?: string): void {
    for (const { edge, segments } of this.#plan.lines.values()) {
      if (piece === undefined || edge.piece === piece) this.#spoil(segments);
    }
  }

  /** Takes up which of the plan's layers are shown. */
  matchLayers(): void {
    const { segments } = this.#plan;
    this.#spoil(segments);
    this.#switches.follow(segments);
  }

  matchSpots(): void {
    for (const edge of this.#markings.follow(this.#railway.spots.values())) {
      this.#spoil(this.#plan.lines.get(edge)?.segments ?? []);
    }
  }

  /** `bridges` has each turntable's heading. Says whether anything moved. */
  advance(seconds: number, bridges: ReadonlyMap<string, number>): boolean {
    const turned = this.#turntables.advance(bridges);
    return this.#switches.advance(seconds) || turned;
  }

  draw(view: Viewpoint, highlighted: (objId: string) => boolean): void {
    for (const segment of this.#stale) {
      for (const layer of this.#layers) {
        layer.release(segment);
        if (this.#railway.shows(segment.line.edge)) layer.lay(segment);
      }
    }
    this.#stale.clear();
    this.#rails.layAround(view.eye);
    this.#switches.draw(view, highlighted);
    this.#turntables.draw(view, highlighted);
  }

  #spoil(segments: Iterable<Segment>): void {
    for (const segment of segments) this.#stale.add(segment);
    this.#rails.forget();
  }
}
