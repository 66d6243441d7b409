import { expect, test } from "vitest";
import { decodeFrame } from "./frames";

const u64 = (value: number) => BigUint64Array.of(BigInt(value));

function frameBytes(): Promise<ArrayBuffer> {
  const mover = [Uint32Array.of(7), Float32Array.of(-3.5), Float64Array.of(9_000_000.001, 2, -5)];
  const axle = Float32Array.of(0.25, 0, -1, 1, 0, 0, 0, 1, 0, 0, 0, 1);
  return new Blob([u64(812), Uint8Array.of(1), u64(1), ...mover, u64(1), axle, u64(0)]).arrayBuffer();
}

test("an axle far from the origin keeps its millimetres", async () => {
  const axle = [
    [9_000_000.251, 2, -6],
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  const movers = [{ handle: 7, speed: -3.5, axles: [axle], turns: [] }];
  expect(decodeFrame(await frameBytes())).toEqual({ tick: 812, keyframe: true, movers });
});

test("a frame that is cut short is an error", async () => {
  const bytes = await frameBytes();
  expect(() => decodeFrame(bytes.slice(0, -1))).toThrow(RangeError);
});
