// What the scene and the map both have over the railway: tags, couplings to tap, and the tool that is in hand.

import type { TrainPose } from "../motion/motion";
import { addScaled } from "../motion/vector";
import type { Lookout } from "../network/lookout";
import type { Controls } from "../state/controls";
import { type Coupling, joins } from "../state/couplings";
import type { Pointer, TrackPlace } from "../state/pointer";
import type { Railway } from "../state/railway";
import { edgesOf } from "../state/track-index";
import { blockerTags, type Pinning, spotTags, vehicleBoxes, vehicleTags } from "./captions";
import { INK } from "./ink";
import { distance, type Point, type Projection, placeOn, trackUnder } from "./surface";
import { paintTags, type Tag } from "./tags";

/** In pixels: a coupling's radius, and how far apart two must be for a tap to tell them apart. */
const RADIUS = 7;
const LEAST_APART = 26;
const BUFFER_HEIGHT = 1.05;

/** What a view shows, and what a tap on it works. */
export interface Workings {
  railway: Railway;
  controls: Controls;
  lookout: Lookout;
  pointer: Pointer;
  throwSwitch(objId: string): void;
}

export class Overlay {
  /** Whether it would now be painted differently, even if nothing has moved. */
  stale = true;

  readonly #workings: Workings;
  readonly #view: Projection;
  readonly #pinning: Pinning;
  #couplings: (Point & { coupling: Coupling })[] = [];

  constructor(workings: Workings, view: Projection, pinning: Pinning) {
    this.#workings = workings;
    this.#view = view;
    this.#pinning = pinning;
    for (const source of [workings.controls, workings.lookout, workings.pointer]) {
      source.subscribe(() => {
        this.stale = true;
      });
    }
  }

  /** `own` are the view's own tags, which give way to wagons with jobs and to spots. No name covers a knob. */
  paint(brush: CanvasRenderingContext2D, poses: ReadonlyMap<string, TrainPose>, own: Tag[], knobs: Point[]): void {
    const { railway, controls, pointer } = this.#workings;
    const view = this.#view;
    this.stale = false;
    this.#couplings = pointer.tool ? [] : this.#findCouplings(poses);
    const { listed, others } = vehicleTags(railway, poses, view, this.#pinning);
    const tags = [
      ...listed,
      ...blockerTags(controls.train, poses, view),
      ...others,
      ...spotTags(railway, view),
      ...own,
    ];
    const square = ({ x, y }: Point) => ({ x, y, width: 2 * RADIUS, height: 2 * RADIUS });
    const busy = [...vehicleBoxes(poses, view), ...knobs.map(square)];
    paintTags(brush, view, tags, { taken: this.#couplings.map(square), busy });
    for (const at of this.#couplings) paintCoupling(brush, at, joins(at.coupling));
    if (pointer.hovered) paintCursor(brush, view, pointer.hovered, pointer.tool?.heading);
  }

  /** Says whether the tap was its own. `rival` is how far it was from the view's nearest lever. */
  tap(at: Point, reach: number, rival = Infinity): boolean {
    const { pointer, lookout } = this.#workings;
    if (pointer.tool) {
      const place = this.#trackUnder(at, reach);
      if (place) void pointer.work((tool) => tool.use(place));
      return true;
    }
    const coupling = this.#couplingUnder(at, Math.min(reach, rival));
    if (coupling) void lookout.work(coupling);
    return Boolean(coupling);
  }

  /** Says whether a tap there would be its own. */
  hover(at: Point | undefined, reach: number): boolean {
    const { pointer } = this.#workings;
    if (!pointer.tool) return Boolean(at && this.#couplingUnder(at, reach));
    pointer.hover(at && this.#trackUnder(at, reach));
    return true;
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

  #trackUnder(at: Point, reach: number): TrackPlace | undefined {
    const { track } = this.#workings.railway;
    return track && trackUnder(track, this.#view, at, reach);
  }

  #couplingUnder(at: Point, reach: number): Coupling | undefined {
    const near = this.#couplings.filter((mark) => distance(mark, at) < Math.min(reach, LEAST_APART * 0.7));
    return near.sort((one, other) => distance(one, at) - distance(other, at))[0]?.coupling;
  }

  /** Only the picked train's, and only while it stands: a tap that was to pick a train must not part it. */
  #findCouplings(poses: ReadonlyMap<string, TrainPose>) {
    const { controls, lookout } = this.#workings;
    const { train } = controls;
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

function paintCursor(brush: CanvasRenderingContext2D, view: Projection, place: TrackPlace, heading = 0): void {
  const [at, ahead] = [view.project(place.position), view.project(addScaled(place.position, place.along, heading))];
  if (!at || !ahead) return;
  brush.save();
  brush.translate(at.x, at.y);
  brush.rotate(Math.atan2(ahead.y - at.y, ahead.x - at.x));
  const shape = new Path2D(`M9 0a9 9 0 1 0-18 0a9 9 0 1 0 18 0${heading ? "M9 0h24m-8-7l8 7l-8 7" : ""}`);
  for (const [colour, width] of [[INK.board, 6] as const, [INK.marked, 3] as const]) {
    Object.assign(brush, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
    brush.stroke(shape);
  }
  brush.restore();
}
