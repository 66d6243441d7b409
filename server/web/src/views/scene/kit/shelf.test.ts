import { expect, test } from "vitest";
import { randomStream } from "../../../geometry/noise";
import { Shelf } from "./shelf";

test("whoever comes and goes, the first slots hold exactly what the remaining owners put there", () => {
  const [shelf, random] = [new Shelf(), randomStream(1)];
  const buffer: string[] = [];
  let wanted: string[] = [];
  for (let step = 0; step < 2000; step++) {
    const owner = `${Math.floor(random() * 12)}:`;
    if (random() < 0.8) {
      buffer[shelf.take(owner)] = owner + step;
      wanted.push(owner + step);
    } else {
      shelf.release(owner, (from, to) => buffer.copyWithin(to, from, from + 1));
      wanted = wanted.filter((item) => !item.startsWith(owner));
    }
    expect(buffer.slice(0, shelf.count).sort()).toEqual([...wanted].sort());
  }
});
