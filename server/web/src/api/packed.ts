// Reads `packed` frames, which docs/reference/packed.md describes. Integers reach 2^52, so they are kept in doubles and never shifted.

import type { Frame, Mover, Transformation } from "../protocol";

/** The bytes are no frame. The unpacker that threw it is of no more use. */
export class BadFrame extends Error {}

const MOST_AXLES = 1_000_000;
const LARGEST = 2 ** 52;
const FLAG = { speed: 1, whole: 2, courses: 4, turns: 8, all: 15 };

/** Where the parts of a course start. After its 16 integers comes what only changes with them. */
const [P, F, U, D, W, MARK, INTEGERS] = [0, 3, 6, 9, 12, 15, 16];
/** `w · w`; then, for each of `f`, `u` and `d`, `w × v` followed by `w × (w × v)`. */
const [WW, F_BENT, U_BENT, D_BENT, COURSE] = [16, 17, 23, 29, 35];
const [P_UNIT, D_UNIT, W_UNIT, ODOMETER_UNIT, TURN_UNIT] = [2 ** -12, 2 ** -16, 2 ** -21, 2 ** -16, 2 ** -10];

/** Every index is in range, and a check on each would cost more than the arithmetic. */
const at = (courses: Float64Array, index: number) => courses[index] as number;

interface Kept {
  speed: number;
  odometer: number;
  stride: number;
  courses: Float64Array;
}

/** It must be given every binary message of one socket, in order. */
export class Unpacker {
  readonly #kept = new Map<number, Kept>();
  #keptAxles = 0;

  unpack(message: ArrayBuffer): Frame {
    const bytes = new Reader(message);
    const keyframe = bytes.u8();
    if (keyframe > 1) throw new BadFrame(`${keyframe} does not say whether this is a keyframe`);
    if (keyframe) {
      this.#kept.clear();
      this.#keptAxles = 0;
    }
    const frame: Frame = { tick: bytes.uint(), keyframe: keyframe === 1, movers: [] };
    for (let room = MOST_AXLES; bytes.left > 0; ) {
      const mover = this.#mover(bytes, room);
      room -= mover.axles.length;
      frame.movers.push(mover);
    }
    return frame;
  }

  #mover(bytes: Reader, room: number): Mover {
    const [handle, flags] = [bytes.uint(), bytes.u8()];
    if (flags > FLAG.all || (flags & FLAG.whole && flags & FLAG.courses)) {
      throw new BadFrame(`mover ${handle} has the flags ${flags}`);
    }
    const speed = flags & FLAG.speed ? bytes.f32() : undefined;
    const kept = flags & FLAG.whole ? this.#replace(handle, bytes) : this.#advance(handle, bytes);
    kept.speed = speed ?? kept.speed;
    const { courses, odometer } = kept;
    if (flags & FLAG.courses) amendCourses(courses, bytes);
    const turns: number[] = [];
    for (let left = flags & FLAG.turns ? bytes.uint() : 0; left > 0; left--) turns.push(bytes.int() * TURN_UNIT);

    if (courses.length > room * COURSE) throw new BadFrame(`a frame has more than ${MOST_AXLES} axles`);
    const axles: Transformation[] = [];
    for (let start = 0; start < courses.length; start += COURSE) axles.push(follow(courses, start, odometer));
    return { handle, speed: kept.speed, axles, turns };
  }

  #replace(handle: number, bytes: Reader): Kept {
    const [odometer, stride, axles] = [bytes.int(), bytes.int(), bytes.uint()];
    const old = this.#kept.get(handle);
    // A mover with no axles takes memory too.
    this.#keptAxles += Math.max(axles, 1) - (old ? Math.max(old.courses.length / COURSE, 1) : 0);
    if (this.#keptAxles > MOST_AXLES) throw new BadFrame(`the movers have more than ${MOST_AXLES} axles`);
    if (2 * axles > bytes.left) throw new BadFrame(`mover ${handle} has more axles than courses`);
    const courses = new Float64Array(axles * COURSE);
    for (let start = 0; start < courses.length; start += COURSE) {
      if (start > 0) courses.copyWithin(start, start - COURSE, start - COURSE + INTEGERS);
      addCourse(courses, start, bytes);
    }
    const kept = { speed: 0, odometer, stride, courses };
    this.#kept.set(handle, kept);
    return kept;
  }

  #advance(handle: number, bytes: Reader): Kept {
    const kept = this.#kept.get(handle);
    if (!kept) throw new BadFrame(`mover ${handle} has not been seen whole`);
    kept.stride = bounded(kept.stride + bytes.int());
    kept.odometer = bounded(kept.odometer + kept.stride);
    return kept;
  }
}

function amendCourses(courses: Float64Array, bytes: Reader): void {
  for (let left = bytes.uint(), start = 0; left > 0; left--, start += COURSE) {
    start += bytes.uint() * COURSE;
    if (start >= courses.length) throw new BadFrame("a course is for an axle beyond the last");
    addCourse(courses, start, bytes);
  }
}

function addCourse(courses: Float64Array, start: number, bytes: Reader): void {
  for (let mask = bytes.u16(), index = start; mask !== 0; mask >>= 1, index++) {
    if (mask & 1) courses[index] = bounded(at(courses, index) + bytes.int());
  }
  const w = start + W;
  courses[start + WW] = (at(courses, w) ** 2 + at(courses, w + 1) ** 2 + at(courses, w + 2) ** 2) * W_UNIT * W_UNIT;
  bend(courses, w, start + F, start + F_BENT);
  bend(courses, w, start + U, start + U_BENT);
  bend(courses, w, start + D, start + D_BENT);
}

/** Puts `w × v` and `w × (w × v)` at `to`, in the units of `v`. */
function bend(courses: Float64Array, w: number, v: number, to: number): void {
  cross(courses, w, v, to);
  cross(courses, w, to, to + 3);
}

function cross(courses: Float64Array, w: number, v: number, to: number): void {
  courses[to] = (at(courses, w + 1) * at(courses, v + 2) - at(courses, w + 2) * at(courses, v + 1)) * W_UNIT;
  courses[to + 1] = (at(courses, w + 2) * at(courses, v) - at(courses, w) * at(courses, v + 2)) * W_UNIT;
  courses[to + 2] = (at(courses, w) * at(courses, v + 1) - at(courses, w + 1) * at(courses, v)) * W_UNIT;
}

/** One coordinate of `v + once (w × v) + twice (w × (w × v))`. */
function turned(courses: Float64Array, v: number, bent: number, once: number, twice: number): number {
  return at(courses, v) + once * at(courses, bent) + twice * at(courses, bent + 3);
}

/** Written out in coordinates, so that it makes no list but those that it gives. */
function follow(courses: Float64Array, start: number, odometer: number): Transformation {
  const s = (odometer - at(courses, start + MARK)) * ODOMETER_UNIT;
  const x = at(courses, start + WW) * s * s;
  const b = 1 / 2 - x * (1 / 24 - x * (1 / 720 - x * (1 / 40320)));
  const c = 1 / 6 - x * (1 / 120 - x * (1 / 5040 - x * (1 / 362880)));
  const sa = s * (1 - x * c);
  const sb = s * b;
  const ssb = s * sb;
  const ssc = s * s * c;

  const way = s * D_UNIT;
  const px = at(courses, start + P) * P_UNIT + way * turned(courses, start + D, start + D_BENT, sb, ssc);
  const py = at(courses, start + P + 1) * P_UNIT + way * turned(courses, start + D + 1, start + D_BENT + 1, sb, ssc);
  const pz = at(courses, start + P + 2) * P_UNIT + way * turned(courses, start + D + 2, start + D_BENT + 2, sb, ssc);

  // Both are made unit vectors, so their own unit does not matter.
  let fx = turned(courses, start + F, start + F_BENT, sa, ssb);
  let fy = turned(courses, start + F + 1, start + F_BENT + 1, sa, ssb);
  let fz = turned(courses, start + F + 2, start + F_BENT + 2, sa, ssb);
  const ux = turned(courses, start + U, start + U_BENT, sa, ssb);
  const uy = turned(courses, start + U + 1, start + U_BENT + 1, sa, ssb);
  const uz = turned(courses, start + U + 2, start + U_BENT + 2, sa, ssb);

  const perForward = 1 / Math.sqrt(fx * fx + fy * fy + fz * fz);
  fx *= perForward;
  fy *= perForward;
  fz *= perForward;
  let rx = fy * uz - fz * uy;
  let ry = fz * ux - fx * uz;
  let rz = fx * uy - fy * ux;
  const perRight = 1 / Math.sqrt(rx * rx + ry * ry + rz * rz);
  rx *= perRight;
  ry *= perRight;
  rz *= perRight;

  if (!Number.isFinite(px + py + pz + rx + ry + rz)) throw new BadFrame("a course gives no transformation");
  return [
    [px, py, pz],
    [fx, fy, fz],
    [ry * fz - rz * fy, rz * fx - rx * fz, rx * fy - ry * fx],
    [rx, ry, rz],
  ];
}

function bounded(value: number): number {
  if (Math.abs(value) > LARGEST) throw new BadFrame("an integer is beyond 2^52");
  return value;
}

class Reader {
  readonly #view: DataView;
  #offset = 0;

  constructor(message: ArrayBuffer) {
    this.#view = new DataView(message);
  }

  get left(): number {
    return this.#view.byteLength - this.#offset;
  }

  u8(): number {
    return this.#view.getUint8(this.#take(1));
  }

  u16(): number {
    return this.#view.getUint16(this.#take(2), true);
  }

  f32(): number {
    const value = this.#view.getFloat32(this.#take(4), true);
    if (!Number.isFinite(value)) throw new BadFrame("a speed is not finite");
    return value;
  }

  uint(): number {
    const first = this.u8();
    return bounded((first & 127) + 128 * this.#after(first));
  }

  /** The sign is taken off first, since with it the largest would not fit a double. */
  int(): number {
    const first = this.u8();
    const half = ((first & 127) >> 1) + 64 * this.#after(first);
    return bounded(first & 1 ? -half - 1 : half);
  }

  /** What the rest of an integer's bytes come to. */
  #after(first: number): number {
    let value = 0;
    for (let byte = first, weight = 1; byte > 127; weight *= 128) {
      if (weight > LARGEST / 128) throw new BadFrame("an integer has more than eight bytes");
      byte = this.u8();
      value += (byte & 127) * weight;
    }
    return value;
  }

  #take(count: number): number {
    if (count > this.left) throw new BadFrame("the frame is cut short");
    this.#offset += count;
    return this.#offset - count;
  }
}
