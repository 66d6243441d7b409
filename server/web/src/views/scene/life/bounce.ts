// The playful motions of a vehicle: squash and stretch, lean, and the jump. They change only how it is drawn.

const GRAVITY = 9.81;
/** Squash approaches this amplitude at high speed, and has half of it at `HALF_SPEED` m/s. */
const MOST_SQUASH = 0.12;
const HALF_SPEED = 12;
export const MOST_LEAN = 0.2;

const CROUCH_S = 0.16;
const FLIGHT_S = 0.62;
const LANDING_S = 0.3;
export const JUMP_S = CROUCH_S + FLIGHT_S + LANDING_S;
export const JUMP_HEIGHT = 3;

/** Scales y by `stretch`, and x and z so that the volume stays. */
export function keepingVolume(stretch: number): [number, number, number] {
  const girth = 1 / Math.sqrt(stretch);
  return [girth, stretch, girth];
}

const vigour = (speed: number) => Math.abs(speed) / (Math.abs(speed) + HALF_SPEED);

/** How fast the phase of the squash runs, in radians a second. */
export const squashRate = (speed: number): number => 2 * Math.PI * (0.8 + 2.6 * vigour(speed));

/** A running vehicle's stretch: 1 at rest, and swinging further about 1 the faster it goes. */
export const squash = (phase: number, speed: number): number => 1 + MOST_SQUASH * vigour(speed) * Math.sin(phase);

/** The angle towards the centre of the curve: a cyclist's, eased off before it looks like a derailment. */
export const lean = (curvature: number, speed: number): number =>
  MOST_LEAN * Math.tanh((0.5 * curvature * speed * speed) / GRAVITY / MOST_LEAN);

/** A crouch, a parabola and a soft landing, that many seconds after a jump began. */
export function jump(seconds: number): { lift: number; stretch: number } {
  if (seconds <= 0 || seconds >= JUMP_S) return { lift: 0, stretch: 1 };
  const arch = (share: number) => Math.sin(Math.PI * share);
  if (seconds < CROUCH_S) return { lift: 0, stretch: 1 - 0.22 * arch(seconds / CROUCH_S) };
  const flown = (seconds - CROUCH_S) / FLIGHT_S;
  if (flown < 1) return { lift: 4 * JUMP_HEIGHT * flown * (1 - flown), stretch: 1 + 0.2 * arch(flown) };
  return { lift: 0, stretch: 1 - 0.26 * arch((seconds - CROUCH_S - FLIGHT_S) / LANDING_S) };
}
