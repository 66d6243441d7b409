// Reads `bincode` frames: little-endian, with a 64-bit count before each list.

import type { Frame, Mover, Transformation } from "../protocol";

type Vector = Transformation[number];

/** Translations come back absolute. Throws a RangeError if the message is cut short. */
export function decodeFrame(message: ArrayBuffer): Frame {
  const view = new DataView(message);
  let offset = 0;
  const take = (bytes: number) => {
    offset += bytes;
    return offset - bytes;
  };
  const u64 = () => Number(view.getBigUint64(take(8), true));
  const f32 = () => view.getFloat32(take(4), true);
  const f64 = () => view.getFloat64(take(8), true);
  const vector = (): Vector => [f32(), f32(), f32()];

  function list<Item>(item: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = u64(); left > 0; left--) items.push(item());
    return items;
  }

  function mover(): Mover {
    const handle = view.getUint32(take(4), true);
    const speed = f32();
    const [x, y, z] = [f64(), f64(), f64()];
    const axles = list((): Transformation => [[x + f32(), y + f32(), z + f32()], vector(), vector(), vector()]);
    return { handle, speed, axles, turns: list(f32) };
  }

  return { tick: u64(), keyframe: view.getUint8(take(1)) !== 0, movers: list(mover) };
}
