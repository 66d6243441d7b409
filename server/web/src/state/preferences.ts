// What each member chooses for their own screen.

import { recall, remember } from "./storage";

export class Preference extends EventTarget {
  readonly #key: string;
  readonly #usual: () => boolean;

  constructor(key: string, usual: () => boolean) {
    super();
    this.#key = key;
    this.#usual = usual;
  }

  get on(): boolean {
    const chosen = recall(this.#key);
    return chosen === undefined ? this.#usual() : chosen === "on";
  }

  set on(on: boolean) {
    remember(this.#key, on ? "on" : "off");
    this.dispatchEvent(new Event("change"));
  }
}

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Squash, lean and jumps. Off for those who ask their system for less motion, until they turn it on here. */
export const playful = new Preference("playful", () => !reducedMotion.matches);
reducedMotion.addEventListener("change", () => playful.dispatchEvent(new Event("change")));

export const audible = new Preference("sound", () => true);
