// Trees, houses and platforms. Those that members put down are toys, so that they stand out from the countryside.

import { about, LIVERY, Model, SIDES, spread } from "../kit/model";

const BARK = 0x6b4a32;
const PANE = 0x3f5f7a;
const WHITE = 0xfaf7ee;

export function broadleaf(): Model {
  return new Model()
    .round(BARK, "y", [0, 1.2, 0], 3.4, [0.4, 0.25], 4)
    .ball(LIVERY, [0, 4.9, 0], [2.7, 2.6, 2.7], 0)
    .ball({ livery: 0.85 }, [1.4, 3.6, 0.7], 1.9, 0)
    .ball({ livery: 1.15 }, [-1.3, 3.9, -0.8], 1.8, 0);
}

export function conifer(): Model {
  return new Model()
    .round(BARK, "y", [0, 0.6, 0], 2.2, 0.3, 4)
    .round(LIVERY, "y", [0, 3.7, 0], 4.6, [2.4, 0], 6)
    .round({ livery: 1.25 }, "y", [0, 6.5, 0], 4.4, [1.7, 0], 6);
}

// biome-ignore format: an outline reads best on one line
export function cottage(): Model {
  const model = new Model()
    .lengthwise(LIVERY, [[-3, -2], [3, -2], [3, 4], [0, 6.5], [-3, 4]], about(0, 4.4))
    .box(0x9a5a44, about(2, 0.4), [5, 7.4], about(0.9, 0.4))
    .box(PANE, about(0, 4.44), [3.6, 4.7], about(0, 0.5))
    .box(0x5a3c2a, about(0, 0.55), [0, 2.4], about(0, 3.04));
  for (const side of SIDES) {
    model.lengthwise(0xb9503a, [[0, 6.5], [0, 6.9], [side * 3.6, 3.9], [side * 3.6, 3.5]], about(0, 4.9));
    model.box(PANE, about(side * 2.6, 0.65), [1.3, 2.7], about(0, 3.04));
    model.box(PANE, about(0, 4.44), [1.3, 2.7], about(side * 1.4, 0.55));
  }
  return model;
}

/** A clump, with its heads in livery. */
export function flowers(): Model {
  const model = new Model();
  for (const index of spread(0, 5, 6)) {
    const out = 0.55 * Math.sqrt(index + 0.3);
    model.round(LIVERY, "y", [out * Math.cos(2.4 * index), 0.15, out * Math.sin(2.4 * index)], 0.3, [0.02, 0.26], 5);
  }
  return model;
}

/** An apple tree on a round foot, 4 by 4 by 9 m. */
export function toyTree(): Model {
  const model = new Model()
    .round(0xf3cf96, "y", [0, 0.2, 0], 0.4, 1.6)
    .round(0x9a6238, "y", [0, 2, 0], 3.6, 0.4, 6)
    .ball(LIVERY, [0, 6, 0], [2, 3, 2]);
  // Each apple is a golden angle further round than the last, which spreads them evenly.
  spread(-0.6, 0.7, 9).forEach((height, index) => {
    const out = 1.9 * Math.sqrt(1 - height * height);
    model.ball(0xee2a1e, [out * Math.cos(2.4 * index), 6 + 2.85 * height, out * Math.sin(2.4 * index)], 0.42, 0);
  });
  return model;
}

/** 10 by 7 by 7 m, with its roof and doors in livery. */
// biome-ignore format: an outline reads best on one line
export function toyHouse(): Model {
  const model = new Model()
    .box(0xf3cf96, about(0, 5), [0, 0.4], about(0, 3.5))
    .lengthwise(WHITE, [[-3, 0.4], [3, 0.4], [3, 4], [0, 6.4], [-3, 4]], about(0, 4.5))
    .box(0xc8503a, about(-2.4, 0.45), [5, 7], about(1.2, 0.45))
    .box(LIVERY, about(0, 0.7), [0.4, 2.9], about(0, 3.06))
    .round(PANE, "x", [0, 4.5, 0], 9.1, 0.6);
  for (const side of SIDES) {
    model.lengthwise(LIVERY, [[0, 6.4], [0, 6.95], [side * 3.5, 4.15], [side * 3.5, 3.6]], about(0, 5));
    model.box(LIVERY, about(side * 2.7, 1.15), [1.5, 3], about(0, 3.04));
    model.box(PANE, about(side * 2.7, 0.65), [1.5, 3], about(0, 3.08));
    model.box(PANE, about(0, 4.55), [1.5, 3], about(side * 1.4, 0.6));
  }
  return model;
}

/** The top of a platform, 20 by 4 m and 1 m above the rails, with a shelter in livery. */
// biome-ignore format: an outline reads best on one line
export function platform(): Model {
  const model = new Model()
    .box(0xd9d4c8, about(0, 10), [0.8, 1], about(0, 2))
    .lengthwise(LIVERY, [[-1.7, 3.8], [1.7, 3.8], [1.7, 3.95], [0, 4.5], [-1.7, 3.95]], about(0, 4.5))
    .box(0x8a5c30, about(0, 1.6), [1.4, 1.52], about(0, 0.6))
    .box(0x8a5c30, about(0, 1.6), [1, 2], about(0, 0.07));
  for (const side of SIDES) {
    model.box(0xffd23e, about(0, 10), [1, 1.02], about(side * 1.6, 0.13));
    model.round(WHITE, "y", [side * 3.4, 2.4, 0], 2.8, 0.13, 6);
    model.round(0x33373d, "y", [side * 8, 2.5, 0], 3, 0.07, 5).ball(0xfffbe0, [side * 8, 4.1, 0], 0.3, 0);
  }
  return model;
}

/** What carries a platform's top, 1 m high. */
export const platformWall = (): Model => new Model().box(0xb5654a, about(0, 9.9), [0, 1], about(0, 1.85));
