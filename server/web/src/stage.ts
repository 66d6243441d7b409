// Where the railway is shown: the 3D scene and the map, which of them is in front, and the loop that draws both.

import type { Workshop } from "./building/workshop";
import type { Sight } from "./map/extent";
import { DispatchMap } from "./map/map";
import { Motion } from "./motion/motion";
import type { Vector } from "./motion/vector";
import type { Lookout } from "./network/lookout";
import { listenForDrags } from "./overlay/dragging";
import { el } from "./panels/dom";
import { createScene, type Scene } from "./scene/scene";
import type { Controls } from "./state/controls";
import { playful } from "./state/preferences";
import type { Wheel } from "./state/wheel";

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
  /** Called when another view has come to the front. */
  onView = () => {};

  readonly #canvas = el("canvas", { className: "scene", role: "img", ariaLabel: "The railway" });
  readonly #scene: Scene | undefined;
  readonly #motion: Motion;
  readonly #controls: Controls;
  readonly #wheel: Wheel;
  readonly #lookout: Lookout;
  /** On a small screen, a train is a speck in the view of the whole layout. */
  #camera: Camera = Math.min(innerWidth, innerHeight) < PHONE_PIXELS ? "follow" : "orbit";

  constructor({ session, ...tools }: Workshop, controls: Controls, wheel: Wheel, lookout: Lookout) {
    const { railway, signal } = session;
    const workings = {
      railway,
      controls,
      wheel,
      lookout,
      ...tools,
      throwSwitch: (id: string) => session.throwSwitch(id),
    };
    this.#controls = controls;
    this.#wheel = wheel;
    this.#lookout = lookout;
    this.#motion = new Motion(railway);
    this.#scene = createScene(this.#canvas, workings);
    this.map = new DispatchMap(workings, () => this.show("map"));
    this.show(this.#scene ? this.#camera : "map");
    if (this.#scene) listenForDrags(this.#canvas, this.#scene.overlay, signal);
    listenForDrags(this.map.element, this.map.overlay, signal);
    window.highball = { scene: this.#scene, map: this.map };

    const matchPreference = () => this.#scene?.setPlayful(playful.on);
    playful.addEventListener("change", matchPreference, { signal });
    matchPreference();
    this.#followPickedCars();
    this.#run(signal);
  }

  /** The scene's layers, lowest first. */
  get canvases(): HTMLCanvasElement[] {
    return this.#scene ? [this.#canvas, this.#scene.captions] : [];
  }

  /** Without WebGL there is only the map. */
  get views(): View[] {
    return this.#scene ? [...CAMERAS, "map"] : ["map"];
  }

  get view(): View {
    return this.map.enlarged ? "map" : this.#camera;
  }

  show(view: View): void {
    if (!this.views.includes(view)) return;
    this.map.enlarged = view === "map";
    if (view !== "map") {
      this.#camera = view;
      this.#scene?.setCamera(view);
    }
    this.onView();
  }

  /** Of the view in front. The small map always shows the whole layout, so it has no say. */
  sight(): Sight | undefined {
    return (this.map.enlarged ? this.map : this.#scene)?.sight();
  }

  keepInSight(positions: Vector[]): void {
    (this.map.enlarged ? this.map : this.#scene)?.keepInSight(positions);
  }

  nextCamera(): void {
    this.show(CAMERAS[CAMERAS.indexOf(this.#camera) + 1] ?? CAMERAS[0]);
  }

  toggleMap(): void {
    this.show(this.map.enlarged ? this.#camera : "map");
  }

  /** A car cannot be steered from afar. Whoever picks one on the map stays there. */
  #followPickedCars(): void {
    let known: string | undefined;
    this.#wheel.subscribe(() => {
      const picked = this.#wheel.car?.id;
      if (picked !== undefined && picked !== known && this.view === "orbit") this.show("follow");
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
    const car = this.#wheel.car?.id;
    const [train, ahead] = car === undefined ? [this.#controls.train?.id, this.#lookout.next?.switch] : [];
    for (const view of [this.#scene, this.map]) {
      view?.selectTrain(train, this.#controls.engine);
      view?.selectCar(car);
      view?.highlightSwitch(ahead);
    }
    const moving = this.#motion.isMoving();
    const poses = this.#motion.sample(nowMs);
    const { bridges, cars } = this.#motion;
    if (!this.map.enlarged) this.#scene?.render(nowMs, poses, bridges, cars);
    this.map.draw(poses, moving, bridges, cars);
  }
}
