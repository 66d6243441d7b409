// The dispatcher's view from above: small in a corner of the scene, or enlarged, when it can be panned and zoomed.
// Track and trains have a canvas each, so the track is painted only when and where it changes.

import {
  around,
  changedExtent,
  contains,
  diagonal,
  type Extent,
  edgeExtent,
  extentOf,
  isEmpty,
  overlap,
  type Sight,
  sceneryExtent,
  union,
  widened,
} from "../../geometry/extent";
import { switchesOf } from "../../geometry/track-index";
import type { Vector } from "../../geometry/vector";
import type { CarPose } from "../../model/motion/cars";
import type { TrainPose } from "../../model/motion/motion";
import { turntablesOf } from "../../model/motion/turntables";
import { workMarks } from "../../model/operations/work-marks";
import type { Pin } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import { hasEngine, trainColour } from "../../model/railway/vehicles";
import { driverName, trainName } from "../../model/words/names";
import type { Track } from "../../protocol";
import { dotted } from "../../text/messages";
import { makeCanvas } from "../canvas";
import { paintBand } from "../overlay/bands";
import { driverTags, turnoutTags } from "../overlay/captions";
import { INK } from "../overlay/ink";
import { Overlay, type Workings } from "../overlay/overlay";
import { distance, type Point } from "../overlay/surface";
import type { Tag } from "../overlay/tags";
import { paintBackdrop, withDrawing } from "./backdrop";
import { listenForGestures } from "./gestures";
import {
  type Easel,
  paintBridge,
  paintFoulingPoints,
  paintRing,
  paintScenery,
  paintSpots,
  paintSwitches,
  paintTrack,
  paintTrain,
  type Target,
} from "./painting";
import { paintBarriers, paintCars, paintRoads, roadExtent } from "./roads";
import { paintRoutes, paintSignals } from "./signals";
import { Viewport } from "./viewport";

/** In pixels. `reach` is how near a tap must be. */
const SIZES = { small: { gauge: 2, margin: 10, reach: 7 }, large: { gauge: 3.5, margin: 32, reach: 24 } };
/** In pixels a metre. From further off, the names of all the turnouts would hide the track. */
const NAMING_SCALE = 1.2;
/** In pixels a metre: near enough to tell wagons apart. */
const CLOSE_SCALE = 3;
const ON_BODIES = { height: 0, rows: [0, -1, 1, -2] };
/** In gauges: nothing of an edge is painted further from its centre line. */
const OVERHANG = 3;
/** In pixels. A place that is nearer to the map's edge is not in sight. */
const IN_SIGHT = 40;
/** In metres. Up to this size, a layout that is being built is kept whole on the map. */
const HELD_WHOLE = 700;
/** The share of the map's size that a followed engine may be from its middle. */
const FOLLOWED_WITHIN = 0.3;
const TRACK_CHANGES = ["track", "roads", "layers", "welcome", "spotChanged", "spotRemoved"];

export class DispatchMap {
  readonly element = Object.assign(document.createElement("div"), { className: "map" });
  /** Only the enlarged map has room for it. */
  readonly overlay: Overlay;

  readonly #railway: Railway;
  readonly #workings: Workings;
  readonly #onEnlarge: () => void;
  readonly #viewport = new Viewport();
  readonly #trackLayer = makeCanvas("track");
  readonly #trainLayer = makeCanvas("trains", "view-map-of-layout");
  #switches: Target[] = [];
  #vehicles: Target[] = [];
  #cars: Target[] = [];
  #selected: string | undefined;
  #selectedCar: string | undefined;
  #highlighted: string | undefined;
  #marked: Pin | undefined;
  readonly #staleSwitches = new Set<string>();
  #trackIsStale = true;
  #trainsAreStale = true;
  /** The track as it is painted. */
  #painted: Track | undefined;
  /** Whether it is to show the whole track, which lasts until the view is moved, or the enlarged map is built on. */
  #fitted = true;
  #handled = false;
  /** The member's train is followed from when they open its throttle, until they look elsewhere. */
  #following: "idle" | "on" | "off" = "idle";

  constructor(workings: Workings, onEnlarge: () => void) {
    const { railway } = workings;
    this.#railway = railway;
    this.#workings = workings;
    this.#onEnlarge = onEnlarge;
    this.overlay = new Overlay(workings, this.#viewport, ON_BODIES);
    this.element.append(this.#trackLayer, this.#trainLayer);
    listenForGestures(this.#trainLayer, {
      onTap: (at, byMouse) => this.#tap(at, byMouse),
      onHover: (at) => {
        const overlaid = this.enlarged && this.overlay.hover(at, this.#sizes.reach);
        this.#trainLayer.classList.toggle("over-something", overlaid);
      },
      onPan: (right, down) => this.#lookElsewhere((viewport) => viewport.pan(right, down)),
      onZoom: (factor, about) => this.#move((viewport) => viewport.zoom(factor, about)),
    });
    new ResizeObserver(() => this.#resize()).observe(this.#trainLayer);
    railway.subscribe((change) => {
      this.#trainsAreStale = true;
      if (TRACK_CHANGES.includes(change.type)) this.#trackIsStale = true;
      if (change.type === "switchChanged" || change.type === "lockChanged") this.#staleSwitches.add(change.switch);
      if (change.type === "track" || change.type === "roads") this.#fitted = !this.#handled;
      if (change.type === "trackChanged" && this.enlarged) this.#fitted = false;
    });
  }

  get enlarged(): boolean {
    return this.element.classList.contains("enlarged");
  }

  set enlarged(enlarged: boolean) {
    this.element.classList.toggle("enlarged", enlarged);
    this.refit();
  }

  zoom(factor: number): void {
    this.#move((viewport) => viewport.zoom(factor));
  }

  lookAt(position: Vector): void {
    this.#lookElsewhere((viewport) => viewport.lookAt(position, CLOSE_SCALE));
  }

  sight(): Sight {
    const { width, height } = this.#viewport;
    return { extent: this.#viewport.sight(), middle: this.#viewport.groundUnder({ x: width / 2, y: height / 2 }, 0) };
  }

  /** Where a switch's knob is in the window. */
  switchOnScreen(objId: string): Point | undefined {
    const spot = this.#switches.find(({ id }) => id === objId);
    const { left, top } = this.#trainLayer.getBoundingClientRect();
    return spot && { x: left + spot.x, y: top + spot.y };
  }

  selectTrain(id: string | undefined): void {
    this.#trainsAreStale ||= id !== this.#selected;
    this.#selected = id;
  }

  selectCar(id: string | undefined): void {
    this.#trainsAreStale ||= id !== this.#selectedCar;
    this.#selectedCar = id;
  }

  highlightSwitch(objId: string | undefined): void {
    this.#trainsAreStale ||= objId !== this.#highlighted;
    this.#highlighted = objId;
  }

  /** Moves the enlarged map if any of these places is out of sight. */
  keepInSight(positions: Vector[]): void {
    const { track } = this.#railway;
    const wanted = union(positions.map((position) => around(position)));
    if (!track || !this.enlarged || contains(this.#viewport.sight(IN_SIGHT), wanted)) return;
    const whole = union([this.#built(track), wanted]);
    const isHeld = !this.#handled && diagonal(whole) < HELD_WHOLE;
    this.#viewport.reach(isHeld ? whole : wanted, 2 * IN_SIGHT);
    this.#fitted = false;
    this.#trackIsStale = true;
  }

  /** Paints only what has changed, so a still layout costs nothing. `bridges` has the heading of each turntable. */
  draw(
    poses: ReadonlyMap<string, TrainPose>,
    moving: boolean,
    bridges: ReadonlyMap<string, number>,
    cars: ReadonlyMap<string, CarPose>,
  ): void {
    if (this.#trackIsStale || this.#staleSwitches.size > 0 || this.#railway.track !== this.#painted) this.#drawTrack();
    if (
      moving ||
      this.#trainsAreStale ||
      (this.enlarged ? this.overlay.stale : this.#workings.pointer.marked !== this.#marked)
    )
      this.#drawTrains(poses, bridges, cars);
  }

  #drawTrains(
    poses: ReadonlyMap<string, TrainPose>,
    bridges: ReadonlyMap<string, number>,
    cars: ReadonlyMap<string, CarPose>,
  ): void {
    this.#trainsAreStale = false;
    const easel = this.#easel(this.#trainLayer);
    if (!easel) return;
    easel.brush.clearRect(0, 0, this.#viewport.width, this.#viewport.height);
    for (const table of this.#painted ? turntablesOf(this.#painted).values() : []) {
      if (this.#railway.shows(table)) paintBridge(easel, table, bridges.get(table.objId) ?? 0);
    }
    paintRoutes(easel, this.#railway);
    if (this.enlarged) paintSignals(easel, this.#railway);
    const ahead = this.#switches.find(({ id }) => id === this.#highlighted);
    if (ahead) paintRing(easel, ahead);
    this.#marked = this.#workings.pointer.marked;
    if (this.#marked && !this.enlarged) paintRing(easel, this.#viewport.project(this.#marked.position));
    if (!this.enlarged) this.#paintWork(easel);

    const { traffic } = this.#railway;
    paintBarriers(easel, traffic);
    this.#cars = paintCars(easel, traffic, cars, this.#selectedCar);
    const names: Tag[] = [];
    this.#vehicles = [...poses].flatMap(([id, pose]) => {
      const train = this.#railway.trains.get(id);
      if (!train) return [];
      const targets = paintTrain(easel, train, pose, id === this.#selected);
      const at = hasEngine(train) && targets[train.vehicles.findIndex(({ powered }) => powered)];
      const tag = at && {
        at,
        text: dotted(trainName(this.#railway, train), driverName(this.#railway, train)),
        colour: trainColour(train),
        rows: [-1.2, 1.2, -2.2],
      };
      if (tag) names.splice(id === this.#selected ? 0 : names.length, 0, tag);
      return targets;
    });
    if (!this.enlarged) return;
    this.#follow(names[0]?.at);
    names.push(...driverTags(traffic, (car) => this.#cars.find(({ id }) => id === car)));
    const matters = ({ id }: { id: string }) => id === this.#highlighted || this.#railway.locked.has(id);
    const named = this.#viewport.scale < NAMING_SCALE ? this.#switches.filter(matters) : this.#switches;
    this.overlay.paint(
      easel.brush,
      poses,
      { movers: names, turnouts: turnoutTags(this.#railway, named, matters) },
      this.#switches,
    );
  }

  /** The small map has no overlay, but shows where the member's next work is. */
  #paintWork({ brush, viewport }: Easel): void {
    const { spots } = workMarks(this.#railway, this.#workings.controls.train);
    for (const spot of spots) paintBand(brush, viewport, this.#railway, spot, INK.marked);
  }

  #built(track: Track): Extent {
    return union([extentOf(track), ...this.#railway.traffic.roads.map(roadExtent)]);
  }

  get #sizes() {
    return this.enlarged ? SIZES.large : SIZES.small;
  }

  /** In metres. */
  get #overhang(): number {
    return (OVERHANG * this.#sizes.gauge) / this.#viewport.scale;
  }

  #drawTrack(): void {
    const { track, backdrop } = this.#railway;
    const viewport = this.#viewport;
    if (!track || viewport.width === 0) return;
    if (this.#fitted) {
      const extent = this.enlarged ? withDrawing(this.#built(track), backdrop) : this.#built(track);
      const { margin } = this.#sizes;
      // Edits may use up the margin, or lift much of the track, before everything has to move.
      const sight = viewport.sight(margin / 4);
      this.#trackIsStale ||= !contains(sight, extent) || diagonal(extent) < diagonal(sight) / 3;
      if (this.#trackIsStale) viewport.fit(extent, margin);
    }
    const painted = this.#trackIsStale ? undefined : this.#painted;
    const area = painted
      ? widened(changedExtent(painted, track, this.#staleSwitches), this.#overhang)
      : viewport.sight();
    const easel = this.#easel(this.#trackLayer);
    if (easel && !isEmpty(area)) this.#paintArea(easel, track, area);
    this.#painted = track;
    this.#staleSwitches.clear();
    this.#trackIsStale = false;
    this.#trainsAreStale = true;
  }

  #paintArea(easel: Easel, track: Track, area: Extent): void {
    const { brush, viewport } = easel;
    const [from, to] = [viewport.project([area.west, 0, area.north]), viewport.project([area.east, 0, area.south])];
    // Whole pixels, or the edge of the patch would show as a seam.
    const [left, top] = [Math.floor(from.x), Math.floor(from.y)];
    const patch = new Path2D();
    patch.rect(left, top, Math.ceil(to.x) - left, Math.ceil(to.y) - top);
    brush.save();
    brush.clip(patch);
    brush.clearRect(0, 0, viewport.width, viewport.height);

    const near = widened(area, this.#overhang);
    const { backdrop, shows } = this.#railway;
    const edges = track.edges.filter((edge) => shows(edge) && overlap(edgeExtent(edge), near));
    // On the small map it would drown the track.
    if (this.enlarged) paintBackdrop(easel, backdrop, shows, near);
    paintRoads(easel, this.#railway.traffic.roads, near);
    paintScenery(easel, track.scenery?.filter((item) => overlap(sceneryExtent(item), near)) ?? []);
    paintSpots(easel, track, this.#railway);
    paintTrack(easel, track, edges, this.#railway.switches);
    if (this.enlarged) paintFoulingPoints(easel, edges);
    const knobs = paintSwitches(easel, track, edges, this.#railway);
    brush.restore();

    const repainted = new Set(knobs.map(({ id }) => id));
    const stays = ({ id }: Target) => !repainted.has(id) && switchesOf(track).has(id);
    this.#switches = [...(contains(area, viewport.sight()) ? [] : this.#switches.filter(stays)), ...knobs];
  }

  #easel(layer: HTMLCanvasElement): Easel | undefined {
    const viewport = this.#viewport;
    const brush = layer.getContext("2d");
    if (!brush || viewport.width === 0) return undefined;
    brush.setTransform(layer.width / viewport.width, 0, 0, layer.height / viewport.height, 0, 0);
    // Parallel tracks lie about 4 m apart, and should not run together.
    const { gauge } = this.#sizes;
    return { brush, viewport, gauge: Math.min(Math.max(viewport.scale * 2, gauge * 0.6), gauge) };
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.#trainLayer;
    Object.assign(this.#viewport, { width, height });
    for (const layer of [this.#trackLayer, this.#trainLayer]) {
      layer.width = width * devicePixelRatio;
      layer.height = height * devicePixelRatio;
    }
    this.#trackIsStale = true;
    this.#drawTrack();
  }

  refit(): void {
    this.#fitted = this.#trackIsStale = true;
    this.#handled = false;
  }

  #move(change: (viewport: Viewport) => void): void {
    if (!this.enlarged) return;
    change(this.#viewport);
    this.#handled = true;
    this.#fitted = false;
    this.#trackIsStale = true;
  }

  #lookElsewhere(change: (viewport: Viewport) => void): void {
    if (this.#following === "on") this.#following = "off";
    this.#move(change);
  }

  /** It moves in jumps, since each move paints all the track again. */
  #follow(engine: Point | undefined): void {
    const { width, height } = this.#viewport;
    const train = this.#railway.trains.get(this.#selected ?? "");
    if (!train?.throttle || !hasEngine(train) || train.driver !== this.#railway.me?.id) this.#following = "idle";
    else if (this.#following === "idle") this.#following = "on";
    if (!engine || this.#following !== "on" || this.#fitted) return;
    const [right, down] = [width / 2 - engine.x, height / 2 - engine.y];
    if (Math.abs(right) > width * FOLLOWED_WITHIN || Math.abs(down) > height * FOLLOWED_WITHIN)
      this.#move((viewport) => viewport.pan(right, down));
  }

  #tap(at: Point, byMouse: boolean): void {
    const { controls, carControls, pointer, throwSwitch } = this.#workings;
    const { reach } = this.#sizes;
    const fromLever = Math.min(...this.#switches.map((knob) => distance(knob, at)));
    if (this.enlarged && this.overlay.tap(at, reach, fromLever)) return;
    // A finger covers too much of the small map to mean one switch.
    const targets =
      this.enlarged || (byMouse && !pointer.tool) ? [...this.#switches, ...this.#vehicles, ...this.#cars] : [];
    const near = targets.filter((target) => distance(target, at) < reach);
    const [nearest] = near.sort((one, other) => distance(one, at) - distance(other, at));
    if (!nearest) {
      if (!this.enlarged) this.#onEnlarge();
    } else if (this.#switches.includes(nearest)) {
      throwSwitch(nearest.id);
    } else if (this.#cars.includes(nearest)) {
      carControls.pick(nearest.id);
    } else {
      carControls.pick(undefined);
      controls.pick(nearest.id);
    }
  }
}
