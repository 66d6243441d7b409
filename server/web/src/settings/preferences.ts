// What each member chooses for their own screen.

import { computed, signal } from "@preact/signals";
import { choice } from "./storage";

function matching(query: string) {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => {
    matches.value = list.matches;
  });
  return computed(() => matches.value);
}

function onOrOff(key: string, usual: () => boolean) {
  const chosen = choice(key, ["on", "off"]);
  return {
    get value(): boolean {
      return chosen.value === undefined ? usual() : chosen.value === "on";
    },
    set value(on: boolean) {
      chosen.value = on ? "on" : "off";
    },
  };
}

const reducedMotion = matching("(prefers-reduced-motion: reduce)");

/** Squash, lean and jumps. Off for those who ask their system for less motion, until they turn it on here. */
export const playful = onOrOff("playful", () => !reducedMotion.value);
export const audible = onOrOff("sound", () => true);
export const cabFolded = onOrOff("folded", () => false);
export const lessonShown = onOrOff("lesson", () => true);

/** Whether a panel and a whole desk would leave no room for the railway. The style sheets have the same sizes. */
export const isSmallScreen = matching("(width < 760px), (height < 480px)");
