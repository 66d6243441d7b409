// Smoke as particles, moved by symplectic Euler. They swell, whiten and fade as they decay.

import { addScaled, type Vector } from "../../../geometry/vector";

export const MOST_PUFFS = 500;
/** Hot smoke falls upwards, and the breeze carries it. In m/s². */
export const BUOYANCY: Vector = [0.5, 1.3, -0.3];
/** The share of its velocity that the air takes in a second. */
export const DRAG = 1.1;
const LONGEST_STEP_S = 1 / 20;

export interface Puff {
  position: Vector;
  velocity: Vector;
  /** From 0 when it is emitted to 1 when it is gone. */
  decay: number;
  lifetime: number;
  size: number;
}

/** Puffs a second. A standing engine makes none, so that a still layout need not be drawn. */
export const emissionRate = (speed: number): number => (speed === 0 ? 0 : Math.min(50, 5 + 2 * Math.abs(speed)));

export function appearance({ decay, size }: Puff): { radius: number; whiteness: number; opacity: number } {
  return {
    radius: size * (0.3 + 2.1 * Math.sqrt(decay)),
    whiteness: 1 - 0.75 * (1 - decay) ** 8,
    opacity: 0.85 * (1 - decay) ** 1.5,
  };
}

export class Smoke {
  /** Oldest first. */
  puffs: Puff[] = [];

  constructor(readonly random: () => number = Math.random) {}

  /** `age` is how long ago it left the chimney: one slow frame emits many puffs, which must not move as one. */
  emit(position: Vector, size: number, age = 0): void {
    if (this.puffs.length === MOST_PUFFS) this.puffs.shift();
    const sideways = () => 2 * (this.random() - 0.5);
    const velocity: Vector = [sideways(), size * (4 + 2.5 * this.random()), sideways()];
    const puff = { position, velocity, decay: 0, lifetime: size * (2.4 + this.random()), size };
    drift(puff, age);
    this.puffs.push(puff);
  }

  advance(seconds: number): void {
    for (const puff of this.puffs) drift(puff, seconds);
    this.puffs = this.puffs.filter((puff) => puff.decay < 1);
  }
}

function drift(puff: Puff, seconds: number): void {
  const steps = Math.ceil(seconds / LONGEST_STEP_S);
  for (let step = 0; step < steps; step++) {
    // The new velocity, not the old, moves the puff: that is what makes the method symplectic.
    puff.velocity = addScaled(puff.velocity, addScaled(BUOYANCY, puff.velocity, -DRAG), seconds / steps);
    puff.position = addScaled(puff.position, puff.velocity, seconds / steps);
  }
  puff.decay += seconds / puff.lifetime;
}
