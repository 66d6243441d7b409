// The schematic on the screen: moving about in it by finger, mouse and keys, and the loop that paints it.

import { signal } from "@preact/signals";
import { edgesOf } from "../../geometry/track-index";
import { placeOn } from "../../geometry/track-places";
import type { TrainPose } from "../../model/motion/pose";
import type { Aim, Pin, Pointer } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import type { Reservation, Schematic } from "../../protocol";
import { listenForGestures } from "../map/gestures";
import type { Point } from "../overlay/surface";
import { Diagram } from "./diagram";
import { placeOfPin } from "./mark-painting";
import { Renderer } from "./renderer";
import { isSame, nextToward, type Target } from "./targets";

/** In pixels: how far a tap may miss. */
const REACH = { mouse: 12, finger: 22 };
/** In pixels a grid unit: near enough to read the names of tracks. */
const READABLE = 18;
/** The share of the picture's smaller side that lies between a followed train and the edge, at least. */
const FOLLOWED_MARGIN = 0.2;
/** Between paintings of the trains: while some move, and otherwise, for their lateness. */
const REPAINT_MS = { moving: 60, still: 1000 };
/** What the lower canvas shows. */
const FIXTURE_CHANGES = /^(welcome|track|switch|lock|route|signals|aspect|spot|location|pieceNamed)/;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

declare global {
  interface Window {
    /** Where things are on the schematic, which a test or the console cannot read from the document. */
    highballSchematic?: Renderer;
  }
}

interface Inputs {
  railway: Railway;
  pointer: Pointer;
  poses(): ReadonlyMap<string, TrainPose>;
  /** Told of a tap while no tool is held. */
  onTap(target: Target | undefined): void;
}

export class SchematicView {
  readonly renderer: Renderer;
  readonly chosen = signal<Target>();
  /** Where the arrow keys have got to, or the connector that was jumped to. */
  readonly cursor = signal<Target>();
  /** The id of the train that is kept in sight. */
  readonly followed = signal<string>();

  readonly #inputs: Inputs;
  /** Whether it is to show everything, which lasts until the view is moved. */
  #isFitted = true;
  #isTrackStale = true;
  #areTrainsStale = true;
  #paintedMs = 0;
  #paintedPoses: TrainPose[] = [];
  #marked: Pin | undefined;

  constructor(inputs: Inputs) {
    this.#inputs = inputs;
    this.renderer = new Renderer(inputs.railway, inputs.poses);
    listenForGestures(this.renderer.canvases[1], {
      onTap: (at, byMouse) => this.#tap(at, byMouse ? REACH.mouse : REACH.finger),
      onHover: (at) => {
        this.renderer.canvases[1].classList.toggle(
          "over-something",
          Boolean(at && this.renderer.targetAt(at, REACH.mouse)),
        );
      },
      onPan: (right, down) => {
        this.followed.value = undefined;
        this.#move(() => this.renderer.viewport.pan(right, down));
      },
      onZoom: (factor, about) => this.zoom(factor, about),
    });
  }

  /** Shows it in an element. Returns what ends that. */
  mount(holder: HTMLElement): () => void {
    const { railway, pointer } = this.#inputs;
    holder.append(...this.renderer.canvases);
    window.highballSchematic = this.renderer;
    const sizes = new ResizeObserver(() => this.#resize(holder.clientWidth, holder.clientHeight));
    sizes.observe(holder);
    const touch = () => (this.#areTrainsStale = true);
    const ends = [
      railway.subscribe(({ type }) => {
        if (type !== "frame") touch();
        this.#isTrackStale ||= FIXTURE_CHANGES.test(type);
      }),
      ...[pointer, this.chosen, this.cursor].map((source) => source.subscribe(touch)),
    ];
    const step = (nowMs: number) => {
      request = requestAnimationFrame(step);
      this.#paint(nowMs);
    };
    let request = requestAnimationFrame(step);
    return () => {
      cancelAnimationFrame(request);
      sizes.disconnect();
      for (const end of ends) end();
    };
  }

  /** The track that is in the middle of the view stays there, wherever an edit has moved it to in the picture. */
  show(schematic: Schematic): void {
    const { renderer } = this;
    const found = renderer.trackAt(renderer.viewport.middle, Infinity);
    const anchor: Target | undefined = found && { kind: "track", edge: found.edge, ess: found.ess };
    const pixel = renderer.pixelOf(anchor);
    renderer.diagram = new Diagram(schematic);
    renderer.viewport.size = schematic;
    const place = renderer.placeOf(anchor);
    if (this.#isFitted) renderer.viewport.fit();
    else if (place && pixel) renderer.viewport.put(place, pixel);
    this.#isTrackStale = true;
  }

  showReserved(reserved: Reservation[]): void {
    this.#isTrackStale ||= JSON.stringify(reserved) !== JSON.stringify(this.renderer.reserved);
    this.renderer.reserved = reserved;
  }

  fit(): void {
    this.followed.value = undefined;
    this.#move(() => this.renderer.viewport.fit());
    this.#isFitted = true;
  }

  zoom(factor: number, about?: Point): void {
    this.#move(() => this.renderer.viewport.zoom(factor, about));
  }

  /** Moves the view only if the target is out of sight, or too small to make out. */
  lookAt(target: Target): void {
    this.#bringIntoSight(this.renderer.placeOf(target), 20, READABLE / 2);
  }

  follow(train: string | undefined): void {
    this.followed.value = train;
    if (train) this.#bringIntoSight(this.renderer.placeOf({ kind: "train", id: train }), 20, READABLE);
  }

  /** Says whether the key was its own. */
  press(key: string): boolean {
    const { renderer, cursor } = this;
    const way = ARROWS[key];
    if (way) {
      const from =
        renderer.placeOf(cursor.value ?? this.chosen.value) ?? renderer.viewport.unproject(renderer.viewport.middle);
      const others = renderer.stops().filter(({ target }) => !isSame(target, cursor.value));
      cursor.value = nextToward(others, from, way)?.target ?? cursor.value;
      if (cursor.value) this.lookAt(cursor.value);
    } else if (key === "Enter" || key === " ") {
      const place = renderer.placeOf(cursor.value);
      if (place) this.#use(cursor.value, renderer.viewport.project(place), REACH.mouse);
    } else if (key === "+" || key === "=" || key === "-") this.zoom(key === "-" ? 1 / 1.4 : 1.4);
    else if (key === "0") this.fit();
    else return false;
    return true;
  }

  #tap(at: Point, reach: number): void {
    this.cursor.value = undefined;
    this.#use(this.renderer.targetAt(at, reach), at, reach);
  }

  #use(target: Target | undefined, at: Point, reach: number): void {
    const { pointer, onTap } = this.#inputs;
    if (target?.kind === "connector") {
      this.followed.value = undefined;
      this.cursor.value = { kind: "connector", index: this.renderer.diagram.twinOf(target.index) };
      this.lookAt(this.cursor.value);
    } else if (pointer.held) {
      const isBeside = target?.kind === "spot" || target?.kind === "signal";
      const place = isBeside && this.renderer.placeOf(target);
      const found = pointer.held.find(this.#aim(place ? this.renderer.viewport.project(place) : at, reach));
      if (found) void pointer.work(found.use);
    } else onTap(target);
  }

  /** A tool can find only track here. */
  #aim(at: Point, reach: number): Aim {
    const [{ track }, found] = [this.#inputs.railway, this.renderer.trackAt(at, reach)];
    const edge = track && found && edgesOf(track).get(found.edge);
    const nothing = () => undefined;
    const place = found && edge && placeOn(edge, found.ess);
    return { track: () => place, ground: nothing, nearest: nothing, road: nothing, vehicle: nothing };
  }

  #bringIntoSight(place: Point | undefined, margin: number, leastScale = 0): void {
    const { viewport } = this.renderer;
    if (!place || (viewport.scale >= leastScale && viewport.shows(viewport.project(place), margin))) return;
    this.#move(() => {
      if (viewport.scale < leastScale) viewport.scale = READABLE;
      viewport.put(place, viewport.middle);
    });
  }

  #move(change: () => void): void {
    change();
    this.#isFitted = false;
    this.#isTrackStale = true;
  }

  /** A bar that grows by a line must not move the picture between the taps on an entrance and an exit. */
  #resize(width: number, height: number): void {
    const { viewport } = this.renderer;
    const isSlight = width === viewport.width && Math.abs(height - viewport.height) < 100;
    Object.assign(viewport, { width, height });
    if (this.#isFitted && !(isSlight && viewport.showsAll)) viewport.fit();
    this.#isTrackStale = true;
    // A canvas that is stretched to its new size would flash.
    this.#paint(performance.now());
  }

  #paint(nowMs: number): void {
    const { renderer } = this;
    const { viewport } = renderer;
    const { marked, exhibit, held } = this.#inputs.pointer;
    const poses = [...this.#inputs.poses().values()];
    const hasMoved = poses.some((pose, index) => pose !== this.#paintedPoses[index]);
    const rest = hasMoved ? REPAINT_MS.moving : REPAINT_MS.still;
    if (!this.#isTrackStale && !this.#areTrainsStale && nowMs - this.#paintedMs < rest) return;
    if (marked && marked !== this.#marked) this.#bringIntoSight(placeOfPin(renderer, marked), 10);
    this.#marked = marked;
    const [id, margin] = [this.followed.value, FOLLOWED_MARGIN * Math.min(viewport.width, viewport.height)];
    if (id && !viewport.showsAll) this.#bringIntoSight(renderer.placeOf({ kind: "train", id }), margin);

    if (this.#isTrackStale) renderer.paintTrack();
    const pins = [...(marked ? [marked] : []), ...(exhibit?.pins ?? []), ...(held?.pins?.() ?? [])];
    renderer.paintTrains({ chosen: this.chosen.value, cursor: this.cursor.value, pins });
    this.#isTrackStale = this.#areTrainsStale = false;
    this.#paintedMs = nowMs;
    this.#paintedPoses = poses;
  }
}
