import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { Frame } from "../protocol";
import { BadFrame, Unpacker } from "./packed";

const GOLDEN: { hex: string; frame: Frame }[] = JSON.parse(
  readFileSync(new URL("../../../../tests/vectors/packed.json", import.meta.url), "utf8"),
);
const MESSAGES = GOLDEN.map(({ hex }) => [...Buffer.from(hex, "hex")]);

const unpack = (unpacker: Unpacker, bytes: number[]) => unpacker.unpack(Uint8Array.from(bytes).buffer);
const uint = (value: bigint): number[] =>
  value < 128n ? [Number(value)] : [Number(value % 128n) + 128, ...uint(value / 128n)];
const int = (value: bigint) => uint(value < 0n ? -2n * value - 1n : 2n * value);
const numbersOf = ({ tick, movers }: Frame) =>
  [tick, movers.map(({ handle, speed, axles, turns = [] }) => [handle, speed, axles, turns])].flat(5);

/** A mover whose axles all face +x, at `x` units of 2^-12 m. */
function whole(handle: number, axles: number, x = 0n): number[] {
  const first = [0b1000_1001, 0, ...int(x), ...int(8192n), ...int(8192n)];
  return [handle, 2, 0, 0, ...uint(BigInt(axles)), ...first].concat(new Array(2 * (axles - 1)).fill(0));
}

test("the golden bytes give the golden frames", () => {
  const unpacker = new Unpacker();
  expect(GOLDEN.length).toBeGreaterThan(1);
  GOLDEN.forEach(({ frame }, index) => {
    const unpacked = unpack(unpacker, MESSAGES[index] ?? []);
    const [found, wanted] = [numbersOf(unpacked), numbersOf(frame)];
    expect([unpacked.keyframe, found.length]).toEqual([frame.keyframe, wanted.length]);
    expect(Math.max(...found.map((value, place) => Math.abs(value - Number(wanted[place]))))).toBeLessThan(1e-9);
  });
});

test("integers are exact up to 2^52, and refused beyond", () => {
  const placeAt = (x: bigint) => unpack(new Unpacker(), [1, 0, ...whole(1, 1, x)]).movers[0]?.axles[0]?.[0][0];
  for (const x of [2n ** 52n, 2n ** 52n - 1n, -(2n ** 52n)]) expect(placeAt(x)).toBe(Number(x) / 4096);
  for (const x of [2n ** 52n + 1n, -(2n ** 52n) - 1n, 2n ** 60n]) expect(() => placeAt(x)).toThrow(BadFrame);
});

test.each([
  ["cut short", [0]],
  ["whether this is a keyframe", [2, 0]],
  ["has not been seen whole", [1, 0, 1, 0, 0]],
  ["has the flags 6", [0, 0, 1, 6]],
  ["has the flags 16", [0, 0, 1, 16]],
  ["speed is not finite", [0, 0, 1, 1, 0, 0, 0xc0, 0x7f, 0]],
  ["beyond the last", [0, 0, 1, 4, 0, 1, 2, 0, 0]],
  ["gives no transformation", [0, 0, 2, 2, 0, 0, 1, 0, 0]],
  ["more axles than courses", [0, 0, 2, 2, 0, 0, ...uint(900_000n)]],
  ["beyond 2^52", [0, 0, 1, 0, ...int(2n ** 52n), 1, 0, 0]],
])("a bad frame is refused: %s", (why, bytes) => {
  const unpacker = new Unpacker();
  unpack(unpacker, [1, 0, ...whole(1, 2)]);
  expect(() => unpack(unpacker, bytes)).toThrow(why);
});

test("neither a frame nor the movers that are kept may have over a million axles", { timeout: 60_000 }, () => {
  const [repeated, added] = [new Unpacker(), new Unpacker()];
  for (const unpacker of [repeated, added]) unpack(unpacker, [1, 0].concat(whole(1, 1000)));
  expect(() => unpack(repeated, [0, 1, ...new Array(1001).fill([1, 0, 0]).flat()])).toThrow("a frame has more");
  expect(() => unpack(added, [0, 1].concat(whole(2, 999_001)))).toThrow("the movers have more");
});

test("any bytes give finite numbers, no more of them than the bytes account for, or a BadFrame", () => {
  let seed = 20_240;
  const below = (limit: number) => {
    seed = (seed * 48_271) % (2 ** 31 - 1);
    return seed % limit;
  };
  const noise = (count: number) => Array.from({ length: count }, () => [below(256), below(16), 255][below(3)] ?? 0);
  const outcomes = { read: 0, refused: 0 };
  for (let round = 0; round < 4000; round++) {
    const unpacker = new Unpacker();
    let given = 0;
    try {
      for (const message of MESSAGES) {
        const damaged = message.toSpliced(below(message.length), below(3), ...noise(below(10)));
        const bytes = [damaged, noise(below(40))][below(8)] ?? message;
        given += bytes.length;
        const frame = unpack(unpacker, bytes);
        // An axle costs two bytes once, and a mover three in each frame.
        const isBounded =
          frame.movers.length <= bytes.length / 3 && frame.movers.every(({ axles }) => axles.length <= given / 2);
        if (!isBounded || !numbersOf(frame).every(Number.isFinite)) expect.fail(`round ${round} read ${bytes}`);
        if (bytes !== message) outcomes.read++;
      }
    } catch (error) {
      if (!(error instanceof BadFrame)) throw error;
      outcomes.refused++;
    }
  }
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(100);
}, 60_000);
