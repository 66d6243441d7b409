// Where the railway is shown: the 3D scene and the map, which of them is in front, and the loop that draws both.

import { effect, signal } from "@preact/signals";
import { extentOf, type Sight } from "../geometry/extent";
import type { Vector } from "../geometry/vector";
import { Motion } from "../model/motion/motion";
import type { TrainPose } from "../model/motion/pose";
import type { TrainState } from "../protocol";
import { playful } from "../settings/preferences";
import { makeCanvas } from "./canvas";
import { DispatchMap } from "./map/map";
import { listenForDrags } from "./overlay/dragging";
import type { Workings } from "./overlay/overlay";
import { createScene, type Scene } from "./scene/scene";

const CAMERAS = ["orbit", "follow", "cab"] as const;
type Camera = (typeof CAMERAS)[number];
export type View = Camera | "map";

const PHONE_PIXELS = 450;

declare global {
  interface Window {
    /** Where things are on the canvases, which a test or the console cannot read from the document. */
    highball?: { scene: Scene | undefined; map: DispatchMap };
  }
}

export class Stage {
  readonly map: DispatchMap;
  /** The one in front. */
  readonly view = signal<View>("map");
  /** Why some trains that are in sight are not shown. */
  readonly crowding = signal<"crowded" | "crowded-far">();

  readonly #canvas = makeCanvas("scene", "view-railway");
  readonly #motion: Motion;
  readonly #workings: Workings;
  readonly #leaving: AbortSignal;
  #scene: Scene | undefined;
  #isStarted = false;
  #poses: ReadonlyMap<string, TrainPose> = new Map();
  /** On a small screen, a train is a speck in the view of the whole layout. */
  #camera: Camera = Math.min(innerWidth, innerHeight) < PHONE_PIXELS ? "follow" : "orbit";

  constructor(workings: Workings, leaving: AbortSignal) {
    this.#workings = workings;
    this.#motion = new Motion(workings.railway);
    this.#leaving = leaving;
    this.map = new DispatchMap(workings, () => this.show("map"));
    listenForDrags(this.map.element, this.map.overlay, leaving);
    window.highball = { scene: undefined, map: this.map };
    this.#followPickedCars();
    this.#run(leaving);
  }

  /** When the stage is first shown, so that a window with only the desk in it never starts WebGL. */
  startScene(): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    const scene = createScene(this.#canvas, this.#workings);
    this.#scene = scene;
    this.show(scene ? this.#camera : "map");
    if (!scene) return;
    window.highball = { scene, map: this.map };
    listenForDrags(this.#canvas, scene.overlay, this.#leaving);
    this.#leaving.addEventListener(
      "abort",
      effect(() => scene.setPlayful(playful.value)),
    );
  }

  /** Of the trains as they are drawn now, by id. They are kept up while the desk is in the stage's place. */
  get poses(): ReadonlyMap<string, TrainPose> {
    return this.#poses;
  }

  /** Lowest first. */
  get elements(): HTMLElement[] {
    return [...(this.#scene ? [this.#canvas, this.#scene.captions] : []), this.map.element];
  }

  /** Without WebGL there is only the map. */
  get views(): View[] {
    return this.#scene ? [...CAMERAS, "map"] : ["map"];
  }

  show(view: View): void {
    if (!this.views.includes(view)) return;
    this.map.enlarged = view === "map";
    if (view !== "map") {
      this.#camera = view;
      this.#scene?.setCamera(view);
    }
    this.view.value = view;
  }

  /** Of the view in front. The small map always shows the whole layout, so it has no say. The desk shows all track. */
  sight(): Sight | undefined {
    const { track } = this.#workings.railway;
    if (track && !this.#isShown) {
      const extent = extentOf(track);
      return { extent, middle: [(extent.west + extent.east) / 2, 0, (extent.north + extent.south) / 2] };
    }
    return (this.map.enlarged ? this.map : this.#scene)?.sight();
  }

  keepInSight(positions: Vector[]): void {
    (this.map.enlarged ? this.map : this.#scene)?.keepInSight(positions);
  }

  /** Looks at a place from close by, and marks it. */
  pointOut(position: Vector | undefined, text?: string): void {
    if (!position) return;
    if (!this.map.enlarged) this.show("orbit");
    (this.map.enlarged ? this.map : this.#scene)?.lookAt(position);
    this.#workings.pointer.mark({ position, text });
  }

  positionOfVehicle({ id, vehicles }: TrainState, vehicle: string): Vector | undefined {
    return this.#poses.get(id)?.vehicles[vehicles.findIndex((it) => it.id === vehicle)]?.body[0];
  }

  nextCamera(): void {
    this.show(CAMERAS[CAMERAS.indexOf(this.#camera) + 1] ?? CAMERAS[0]);
  }

  toggleMap(): void {
    this.show(this.map.enlarged ? this.#camera : "map");
  }

  get #isShown(): boolean {
    return this.map.element.isConnected;
  }

  /** A car cannot be steered from afar. Whoever picks one on the map stays there. */
  #followPickedCars(): void {
    let known: string | undefined;
    this.#workings.carControls.subscribe(() => {
      const picked = this.#workings.carControls.car?.id;
      if (picked !== undefined && picked !== known && this.view.value === "orbit") this.show("follow");
      known = picked;
    });
  }

  #run(signal: AbortSignal): void {
    const step = (nowMs: number) => {
      request = requestAnimationFrame(step);
      this.#draw(nowMs);
    };
    let request = requestAnimationFrame(step);
    signal.addEventListener("abort", () => {
      cancelAnimationFrame(request);
      this.#scene?.dispose();
      this.#motion.dispose();
    });
  }

  #draw(nowMs: number): void {
    const car = this.#workings.carControls.car?.id;
    const [train, ahead] =
      car === undefined ? [this.#workings.controls.train?.id, this.#workings.lookout.next?.switch] : [];
    for (const view of [this.#scene, this.map]) {
      view?.selectTrain(train, this.#workings.controls.engine);
      view?.selectCar(car);
      view?.highlightSwitch(ahead);
    }
    const moving = this.#motion.isMoving();
    const poses = this.#motion.sample(nowMs);
    this.#poses = poses;
    if (!this.#isShown) return;
    const { bridges, cars } = this.#motion;
    if (!this.map.enlarged) this.#scene?.render(nowMs, poses, bridges, cars);
    this.map.draw(poses, moving, bridges, cars);
  }
}
