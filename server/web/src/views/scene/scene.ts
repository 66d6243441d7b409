// The layout in 3D. It keeps up with the railway by itself, and draws only when the picture would differ.

import type { Sight } from "../../geometry/extent";
import type { CarPose } from "../../model/motion/cars";
import { makeCanvas } from "../canvas";
import { Barriers } from "./roads/barriers";
import { Cars } from "./roads/cars";
import "./scene.css";
import { Vector2, Vector3, WebGLRenderer, Scene as World } from "three";
import { hasDrawing } from "../../geometry/drawing";
import type { Vector } from "../../geometry/vector";
import type { TrainPose } from "../../model/motion/motion";
import type { Change, Railway } from "../../model/railway/railway";
import { driverTags, turnoutTags } from "../overlay/captions";
import { Overlay, type Workings } from "../overlay/overlay";
import { discard } from "./kit/discard";
import { Daylight } from "./land/daylight";
import { Layout } from "./layout";
import { Signals } from "./signals/signals";
import { Fleet } from "./trains/fleet";
import { type Gestures, listen } from "./view/gestures";
import { projectionOf } from "./view/lens";
import { type Pick, pick } from "./view/picking";
import { Quality } from "./view/quality";
import { type CameraMode, Rig } from "./view/rig";

/** After a longer wait, animations go on from where they were. */
const LONGEST_STEP_S = 0.25;
const MOST_PIXEL_RATIO = 2;
/** A picture that has stood this long is drawn once at full resolution, however slow the machine. */
const SHARPEN_MS = 1500;
/** How far a tap may miss, in pixels. */
const MOUSE_SLACK = 12;
const FINGER_SLACK = 26;
const ON_ROOFS = { height: 4, rows: [-0.6, -1.6, -2.6] };

/** Gives nothing where WebGL is missing. */
export function createScene(canvas: HTMLCanvasElement, workings: Workings): Scene | undefined {
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
  return context ? new Scene(new WebGLRenderer({ canvas, context }), workings) : undefined;
}

export class Scene {
  /** Lies over the picture, and holds the overlay. */
  readonly captions = makeCanvas("scene captions");
  readonly overlay: Overlay;

  readonly #renderer: WebGLRenderer;
  readonly #railway: Railway;
  readonly #world = new World();
  readonly #daylight = new Daylight();
  readonly #fleet = new Fleet();
  readonly #cars = new Cars();
  readonly #barriers = new Barriers();
  readonly #signals = new Signals();
  readonly #rig = new Rig();
  readonly #quality = new Quality();
  readonly #listening = new AbortController();
  #layout: Layout | undefined;
  #mode: CameraMode = "orbit";
  #selected: string | undefined;
  #engine: string | undefined;
  #car: string | undefined;
  #highlighted: string | undefined;
  #hovered: string | undefined;
  /** Whether a track has been fetched that is not drawn yet. */
  #fetched = false;
  /** Once the layout is being built, a panel that opens or closes does not frame it again. */
  #edited = false;
  #playful = true;
  #stale = true;
  #stillMs = 0;
  #last = { ms: 0, drawn: false };

  constructor(renderer: WebGLRenderer, workings: Workings) {
    const { railway } = workings;
    this.overlay = new Overlay(workings, projectionOf(this.#rig.lens), ON_ROOFS);
    this.#renderer = renderer;
    this.#railway = railway;
    renderer.shadowMap.enabled = true;
    this.#world.add(this.#daylight, this.#fleet, this.#cars, this.#barriers, this.#signals);
    const { signal } = this.#listening;
    listen(renderer.domElement, this.#gestures(workings), signal);
    renderer.domElement.addEventListener("webglcontextrestored", () => this.#invalidate(), { signal });
    signal.addEventListener(
      "abort",
      railway.subscribe((change) => this.#handle(change)),
    );
  }

  /** `bridges` has the heading of each turntable. */
  render(
    nowMs: number,
    poses: ReadonlyMap<string, TrainPose>,
    bridges: ReadonlyMap<string, number>,
    carPoses: ReadonlyMap<string, CarPose>,
  ): void {
    const elapsedMs = Math.max(0, nowMs - this.#last.ms);
    if (this.#last.drawn) this.#quality.record(elapsedMs);
    this.#last = { ms: nowMs, drawn: false };
    if (!this.#fitCanvas()) return;
    this.#matchTrack();

    const seconds = Math.min(elapsedMs / 1000, LONGEST_STEP_S);
    const { trains, traffic } = this.#railway;
    // The train that one rides in keeps still, or its body would swing through the camera.
    const isPlayful = (id: string) => this.#playful && !(this.#mode === "cab" && id === this.#selected);
    const trainsMoved = this.#fleet.advance(seconds, trains, poses, isPlayful);
    const switchesMoved = this.#layout?.trackwork.advance(seconds, bridges);
    const carsMoved = this.#cars.advance(seconds, traffic.cars, carPoses, this.#layout);
    const barriersMoved = this.#barriers.advance(seconds, traffic.crossings);
    const selected = this.#fleet.actors.get(this.#selected ?? "")?.cars.find(({ id }) => id === this.#engine);
    const mount = this.#cars.mount(this.#car ?? "") ?? selected;
    const cameraMoved = this.#rig.advance(seconds, this.#mode, mount, this.#layout, this.#playful);
    if (this.#daylight.setTime(this.#railway.signalling.clock.seconds)) this.#invalidate();
    const moved = trainsMoved || switchesMoved || carsMoved || barriersMoved || cameraMoved;
    this.#stillMs = moved ? 0 : this.#stillMs + elapsedMs;
    if (!moved && !this.#stale) {
      if (this.overlay.stale) this.#paintOverlay(poses);
      return;
    }

    const { lens, mode } = this.#rig;
    this.#world.position.copy(lens.focus).negate();
    this.#daylight.follow(lens);
    this.#layout?.trackwork.draw(lens, (objId) => objId === this.#highlighted || objId === this.#hovered);
    const marked = this.#cars.drawn.get(this.#car ?? "") ?? selected;
    this.#fleet.draw(lens, mode === "orbit" ? marked?.centre : undefined);
    this.#cars.draw(lens);
    this.#barriers.draw(lens);
    this.#signals.draw(lens, this.#railway);
    this.#renderer.render(this.#world, lens.camera);
    this.#paintOverlay(poses);
    this.#stale = false;
    this.#last.drawn = true;
  }

  setCamera(mode: CameraMode): void {
    this.#mode = mode;
  }

  /** The camera rides with the vehicle `engine`. */
  selectTrain(id: string | undefined, engine: string | undefined): void {
    if (id !== this.#selected || engine !== this.#engine) this.#invalidate();
    this.#engine = engine;
    this.#selected = id;
  }

  /** The camera rides with a car rather than with a train. */
  selectCar(id: string | undefined): void {
    if (id !== this.#car) this.#invalidate();
    this.#car = id;
  }

  highlightSwitch(objId: string | undefined): void {
    if (objId !== this.#highlighted) this.#invalidate();
    this.#highlighted = objId;
  }

  /** Moves the overview, without turning it, if any of these places is out of the picture. */
  keepInSight(positions: Vector[]): void {
    if (!this.#fitCanvas()) return;
    this.#matchTrack();
    const points = positions.map((position) => new Vector3(...position));
    if (this.#layout) this.#rig.keepInSight(points, this.#layout.plan, this.#playful);
  }

  lookAt(position: Vector): void {
    this.#rig.lookAt(new Vector3(...position), this.#playful);
  }

  /** Nothing until the layout has been drawn. */
  sight(): Sight | undefined {
    return this.#layout && this.#rig.lens.sight();
  }

  setPlayful(playful: boolean): void {
    this.#playful = playful;
  }

  /** The client coordinates of its knob, if that is in the picture. */
  leverOnScreen(objId: string): { x: number; y: number } | undefined {
    const { lens } = this.#rig;
    const knob = this.#layout?.trackwork.handle(objId)?.knob;
    const pixel = knob && lens.sees(knob, 0) ? lens.project(knob) : undefined;
    const { left, top } = this.#renderer.domElement.getBoundingClientRect();
    return pixel && { x: left + pixel.x, y: top + pixel.y };
  }

  /** Of the last frame drawn, with its shadows. */
  drawCalls(): number {
    return this.#renderer.info.render.calls;
  }

  dispose(): void {
    this.#listening.abort();
    discard(this.#world);
    this.#daylight.freeShadows();
    this.#renderer.dispose();
    // A browser allows only a few contexts, and would keep this one until it is collected.
    this.#renderer.forceContextLoss();
  }

  #invalidate(): void {
    this.#stale = true;
  }

  /** Of the turnouts, only those that matter just now are named. */
  #paintOverlay(poses: ReadonlyMap<string, TrainPose>): void {
    const { lens } = this.#rig;
    const brush = this.captions.getContext("2d");
    if (!brush) return;
    const { x: width, y: height } = lens.size.clone().multiplyScalar(devicePixelRatio).floor();
    if (width !== this.captions.width || height !== this.captions.height)
      Object.assign(this.captions, { width, height });
    brush.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    brush.clearRect(0, 0, lens.size.x, lens.size.y);
    const knobs = [...new Set([this.#hovered, this.#highlighted, ...this.#railway.locked])].flatMap((id = "") => {
      const knob = this.#layout?.trackwork.handle(id)?.knob;
      const at = knob && lens.project(knob);
      return at ? [{ id, x: at.x, y: at.y }] : [];
    });
    const roofOf = (id: string) => {
      const centre = id === this.#car ? undefined : this.#cars.drawn.get(id)?.centre;
      return centre && lens.project(centre.clone().setY(centre.y + 1));
    };
    const tags = {
      movers: driverTags(this.#railway.traffic, roofOf),
      turnouts: turnoutTags(this.#railway, knobs, ({ id }) => id === this.#hovered),
    };
    this.overlay.paint(brush, poses, tags, knobs);
  }

  #handle(change: Change): void {
    const trackwork = this.#layout?.trackwork;
    switch (change.type) {
      case "jump":
        this.#fleet.actors.get(change.train)?.jump();
        return;
      case "track":
        this.#fetched = true;
        return;
      case "trackChanged":
        this.#edited = true;
        return;
      case "spotChanged":
      case "spotRemoved":
      case "welcome":
        // The track that follows a welcome is laid afresh, in its looks.
        trackwork?.matchSpots();
        break;
      case "signalsChanged":
      case "aspectChanged":
      case "routeChanged":
      case "routeEnded":
        break;
      case "layers":
        this.#layout?.matchLayers();
        break;
      case "lookChanged":
        trackwork?.matchLook(change.piece ?? undefined);
        break;
      default:
        return;
    }
    this.#invalidate();
  }

  /** Only another layout moves the camera, or a road that is laid off the board. */
  #matchTrack(): void {
    const [old, { track, traffic }] = [this.#layout, this.#railway];
    if (!track || (track === old?.plan.track && traffic.roads === old.plan.paving.roads)) return;
    if (old && (!this.#fetched || old.resembles(track))) {
      const [board, { paving }] = [old.land.area.clone(), old.plan];
      old.follow(track);
      const hasGrown = paving.roads !== traffic.roads && !board.containsBox(old.plan.bounds);
      if (hasGrown && !this.#rig.handled) this.#frame();
    } else {
      if (old) discard(old);
      this.#layout = new Layout(track, this.#railway);
      this.#world.add(this.#layout);
      this.#edited = false;
      this.#frame();
    }
    this.#fetched = false;
    this.#invalidate();
  }

  #frame(): void {
    const [train] = this.#railway.trains.values();
    const place = train?.vehicles[0]?.transformation[0];
    if (!this.#layout) return;
    const { plan, land } = this.#layout;
    const isOnlyDrawn = plan.lines.size + plan.paving.slabs.length === 0 && hasDrawing(this.#railway.backdrop);
    this.#rig.frame(plan, place && new Vector3(...place), isOnlyDrawn ? land.area : undefined);
  }

  /** Follows the canvas's size and the quality. Says whether there is anything to draw on. */
  #fitCanvas(): boolean {
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    if (clientWidth === 0 || clientHeight === 0) return false;
    const { resolution, shadows } = this.#quality.level;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO) * (this.#stillMs > SHARPEN_MS ? 1 : resolution);
    const [size, { lens, handled }] = [new Vector2(clientWidth, clientHeight), this.#rig];
    const resized = !size.equals(lens.size);
    this.#daylight.setShadowSize(shadows);
    if (!resized && ratio === this.#renderer.getPixelRatio()) return true;
    lens.size.copy(size);
    this.#renderer.setDrawingBufferSize(size.x, size.y, ratio);
    if (resized && !handled && !this.#edited) this.#frame();
    this.#invalidate();
    return true;
  }

  #gestures({ controls, carControls, throwSwitch }: Workings): Gestures {
    const rig = this.#rig;
    const under = (pixel: Vector2, slack: number): Pick | undefined =>
      this.#layout &&
      pick(rig.lens, pixel, slack, this.#layout.trackwork.handles, this.#fleet.actors, this.#cars.drawn);
    return {
      turn: (by) => rig.turn(by),
      pan: (by) => rig.pan(by),
      zoom: (factor, at) => rig.zoom(factor, at),
      tap: (at, byFinger) => {
        const slack = byFinger ? FINGER_SLACK : MOUSE_SLACK;
        const hit = under(at, slack);
        const knob = hit?.kind === "switch" ? this.#layout?.trackwork.handle(hit.id)?.knob : undefined;
        if (this.overlay.tap(at, slack, knob && rig.lens.project(knob)?.distanceTo(at))) return;
        if (hit?.kind === "switch") throwSwitch(hit.id);
        if (hit?.kind === "train") controls.pick(hit.id);
        if (hit && hit.kind !== "switch") carControls.pick(hit.kind === "car" ? hit.id : undefined);
      },
      hover: (at) => {
        const overlaid = this.overlay.hover(at, MOUSE_SLACK);
        const hit = at && !overlaid ? under(at, MOUSE_SLACK) : undefined;
        const lever = hit?.kind === "switch" ? hit.id : undefined;
        this.#renderer.domElement.classList.toggle("over-something", overlaid || !!hit);
        if (lever !== this.#hovered) this.#invalidate();
        this.#hovered = lever;
      },
    };
  }
}
