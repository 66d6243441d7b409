// What the scene and the map both have over the railway: tags, couplings to tap, the building works, and the tool in hand.

import { edgesOf } from "../../geometry/track-index";
import { placeOn } from "../../geometry/track-places";
import { addScaled } from "../../geometry/vector";
import type { Builder } from "../../model/building/builder";
import type { Ghost } from "../../model/building/ghost";
import type { CarControls } from "../../model/driving/car-controls";
import type { Controls } from "../../model/driving/controls";
import { type Coupling, joins } from "../../model/driving/couplings";
import type { Lookout } from "../../model/driving/lookout";
import type { TrainPose } from "../../model/motion/motion";
import { type WorkMarks, workMarks } from "../../model/operations/work-marks";
import type { Aim, Drag, Pointer } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import { aimAt } from "./aim";
import { paintBand } from "./bands";
import { blockerTags, locationTags, type Pinning, spotTags, vehicleBoxes, vehicleTags } from "./captions";
import { INK, spotColour } from "./ink";
import { limitPins, limitTags } from "./limits";
import { distance, type Point, type Projection } from "./surface";
import { nearestFirst, paintTags, type Tag } from "./tags";
import {
  cursorTags,
  paintCursor,
  paintGhost,
  paintJoints,
  paintOpenEnds,
  paintPins,
  paintSketch,
  paintTarget,
} from "./works";

/** In pixels: a coupling's radius, and how far apart two must be for a tap to tell them apart. */
const RADIUS = 7;
const LEAST_APART = 26;
const BUFFER_HEIGHT = 1.05;

/** What a view shows, and what a tap on it works. */
export interface Workings {
  railway: Railway;
  controls: Controls;
  carControls: CarControls;
  lookout: Lookout;
  pointer: Pointer;
  builder: Builder;
  ghost: Ghost;
  throwSwitch(objId: string): void;
}

/** The tags that a view places itself. */
interface OwnTags {
  movers: Tag[];
  turnouts: Tag[];
}

export class Overlay {
  /** Whether it would now be painted differently, even if nothing has moved. */
  stale = true;

  readonly #workings: Workings;
  readonly #view: Projection;
  readonly #pinning: Pinning;
  #couplings: (Point & { coupling: Coupling })[] = [];
  #cursors: Tag[] = [];
  #poses: ReadonlyMap<string, TrainPose> = new Map();

  constructor(workings: Workings, view: Projection, pinning: Pinning) {
    this.#workings = workings;
    this.#view = view;
    this.#pinning = pinning;
    const { controls, lookout, pointer, builder, ghost } = workings;
    for (const source of [controls, lookout, pointer, builder, ghost]) {
      source.subscribe(() => {
        this.stale = true;
      });
    }
  }

  /** No name covers a knob. */
  paint(brush: CanvasRenderingContext2D, poses: ReadonlyMap<string, TrainPose>, own: OwnTags, knobs: Point[]): void {
    const { railway, controls, builder, pointer } = this.#workings;
    const view = this.#view;
    this.stale = false;
    this.#poses = poses;
    this.#cursors = cursorTags(railway, view);
    const work = workMarks(railway, controls.train);
    if (builder.mode === "drive") for (const spot of work.spots) paintBand(brush, view, railway, spot, INK.marked);
    for (const spot of pointer.exhibit?.spots ?? []) paintBand(brush, view, railway, spot, spotColour(spot.kind));
    this.#paintWorks(brush);
    this.#couplings = pointer.tool ? [] : this.#findCouplings(poses);
    const pins = paintPins(brush, view, [
      ...(pointer.marked ? [pointer.marked] : []),
      ...limitPins(railway, controls.train),
      ...(pointer.exhibit?.pins ?? []),
      ...(pointer.tool?.pins?.() ?? []),
    ]);
    const proposed = nearestFirst(spotTags(railway, pointer.exhibit?.spots ?? [], view, 0), view);
    const tags = [...this.#cursors, ...pins, ...proposed, ...this.#names(poses, own, work)];
    const square = ({ x, y }: Point) => ({ x, y, width: 2 * RADIUS, height: 2 * RADIUS });
    const busy = [...vehicleBoxes(poses, view), ...knobs.map(square)];
    paintTags(brush, view, tags, { taken: this.#couplings.map(square), busy });
    for (const at of this.#couplings) paintCoupling(brush, at, joins(at.coupling));
    for (const cursor of this.#cursors) paintCursor(brush, cursor);
    if (pointer.hovered) paintTarget(brush, view, pointer.hovered);
  }

  /** Says whether the tap was its own. `rival` is how far it was from the view's nearest lever. */
  tap(at: Point, reach: number, rival = Infinity): boolean {
    const { pointer, lookout } = this.#workings;
    if (pointer.tool) {
      const target = pointer.tool.find(this.aim(at, reach, pointer.held ? Infinity : rival));
      if (target) void pointer.work(target.use);
      return Boolean(target ?? pointer.held);
    }
    const coupling = this.#couplingUnder(at, Math.min(reach, rival));
    if (coupling) void lookout.work(coupling);
    return Boolean(coupling);
  }

  /** Says whether a tap there would be its own. */
  hover(at: Point | undefined, reach: number): boolean {
    const { pointer } = this.#workings;
    if (!pointer.tool) return Boolean(at && this.#couplingUnder(at, reach));
    pointer.hover(at && pointer.tool.find(this.aim(at, reach)));
    return Boolean(pointer.held);
  }

  aim(at: Point, reach: number, rival?: number): Aim {
    return aimAt({ railway: this.#workings.railway, view: this.#view, poses: () => this.#poses }, at, reach, rival);
  }

  grab(aim: Aim): Drag | undefined {
    return this.#workings.pointer.tool?.grab?.(aim);
  }

  pixelOf(position: readonly number[]): Point | undefined {
    return this.#view.project(position);
  }

  /** Where the place that is being pointed out is. */
  markedAt(): Point | undefined {
    const { marked } = this.#workings.pointer;
    return marked && this.#view.project(marked.position);
  }

  /** Where the cursor of the builder with that name was last painted. */
  cursorAt(name: string): Point | undefined {
    return this.#cursors.find(({ text }) => text === name)?.at;
  }

  /** Where the coupling with that label was last painted. */
  couplingAt(label: string): Point | undefined {
    return this.#couplings.find(({ coupling }) => coupling.label === label);
  }

  trackAt(edge: string, ess: number): Point | undefined {
    const { track } = this.#workings.railway;
    const found = track && edgesOf(track).get(edge);
    return found && this.#view.project(placeOn(found, ess).position);
  }

  /** The most important first. A spot's name lies beyond its buffer stop, just where a builder works. Toy mode has nothing to read. */
  #names(poses: ReadonlyMap<string, TrainPose>, own: OwnTags, work: WorkMarks): Tag[] {
    const [{ railway, controls, builder }, view] = [this.#workings, this.#view];
    if (builder.mode === "toy") return [];
    const onTrack = [...own.turnouts, ...limitTags(railway, view)];
    if (builder.mode === "build") return [...own.movers, ...onTrack];
    const { listed, others } = vehicleTags(railway, work.vehicles, poses, view, this.#pinning, controls.shunting);
    const plain = [...railway.spots.values()].filter((spot) => !work.spots.includes(spot));
    const spots = nearestFirst(spotTags(railway, plain, view), view);
    return [
      ...listed,
      ...spotTags(railway, work.spots, view, 0).map(highlighted),
      ...blockerTags(controls.train, poses, view),
      ...own.movers,
      ...locationTags(railway, view),
      ...spots,
      ...nearestFirst([...others, ...onTrack], view),
    ];
  }

  #paintWorks(brush: CanvasRenderingContext2D): void {
    const { railway, builder, ghost, pointer } = this.#workings;
    if (builder.mode === "drive") return;
    if (ghost.shown) paintGhost(brush, this.#view, railway, ghost.shown);
    const sketch = pointer.tool?.sketch?.(pointer.hovered?.position);
    if (sketch) paintSketch(brush, this.#view, sketch);
    if (pointer.tool?.marksJoints) paintJoints(brush, this.#view, railway);
    paintOpenEnds(brush, this.#view, railway, builder, !ghost.shown?.change.added.edges.length);
  }

  #couplingUnder(at: Point, reach: number): Coupling | undefined {
    const near = this.#couplings.filter((mark) => distance(mark, at) < Math.min(reach, LEAST_APART * 0.7));
    return near.sort((one, other) => distance(one, at) - distance(other, at))[0]?.coupling;
  }

  /** Only the picked train's, and only while it stands: a tap that was to pick a train must not part it. */
  #findCouplings(poses: ReadonlyMap<string, TrainPose>) {
    const { controls, carControls, lookout } = this.#workings;
    const train = carControls.car ? undefined : controls.train;
    const pose = poses.get(train?.id ?? "");
    if (!train || pose?.speed !== 0) return [];
    return lookout.couplings.flatMap((coupling) => {
      const index = Math.max(coupling.gap - 1, 0);
      const vehicle = pose.vehicles[index];
      if (!vehicle) return [];
      const [middle, forward, up] = vehicle.body;
      const way = (coupling.gap === 0) === train.vehicles[index]?.inverse ? -0.5 : 0.5;
      const end = (share: number) =>
        this.#view.project(addScaled(addScaled(middle, forward, share * vehicle.length), up, BUFFER_HEIGHT));
      const [at, other] = [end(way), end(-way)];
      return at && other && (joins(coupling) || distance(at, other) > LEAST_APART) ? [{ ...at, coupling }] : [];
    });
  }
}

function highlighted(tag: Tag): Tag {
  const fallback = tag.fallback && highlighted(tag.fallback);
  return { ...tag, colour: INK.marked, outline: INK.text, essential: true, shy: false, fallback };
}

/** A plus joins, and a bar parts. */
function paintCoupling(brush: CanvasRenderingContext2D, { x, y }: Point, joining: boolean): void {
  const radius = joining ? RADIUS + 2 : RADIUS;
  brush.beginPath();
  brush.arc(x, y, radius, 0, 2 * Math.PI);
  brush.fillStyle = joining ? INK.couple : INK.marked;
  brush.fill();
  brush.strokeStyle = INK.board;
  brush.lineWidth = 1.5;
  brush.stroke();
  brush.fillStyle = INK.board;
  brush.fillRect(x - 1, y - radius / 2, 2, radius);
  if (joining) brush.fillRect(x - radius / 2, y - 1, radius, 2);
}
