// The bodies of powered vehicles.

import { about, DARK_LIVERY, type Finish, LIVERY, type Model, type Point, SIDES, spread } from "../kit/model";
import { BRASS, CREAM, cab, GLASS, IRON, LAMP, roof, SIGNAL_RED, SLATE, underframe, windows } from "./parts";

const WARNING = 0xf7c531;

export function steam(): Model {
  const model = underframe(10, SIGNAL_RED, 1.55)
    .round(LIVERY, "x", [0.8, 2.5, 0], 4.6, 0.88, 14)
    .round(IRON, "x", [3.6, 2.5, 0], 1.1, 0.92, 14)
    .ball(0x3c3f45, [4.15, 2.5, 0], [0.25, 0.74, 0.74])
    .box(IRON, [3.1, 4], [1.5, 2], about(0, 0.65))
    .round(IRON, "y", [3.55, 3.8, 0], 1, [0.25, 0.34])
    .round(0xd0793c, "y", [3.55, 4.35, 0], 0.2, [0.36, 0.45])
    .ball(BRASS, [1.3, 3.4, 0], [0.45, 0.62, 0.45])
    .round(BRASS, "y", [-0.6, 3.6, 0], 0.6, [0.2, 0.1], 8)
    .round(LAMP, "x", [4.2, 3.45, 0], 0.3, 0.18, 8)
    .box(LIVERY, [-4.35, -3.3], [1.55, 2.8], about(0, 1.34))
    .ball(0x17181a, [-3.85, 2.8, 0], [0.5, 0.4, 1.15], 0);
  for (const x of [0.3, 2.2, 3]) model.round(BRASS, "x", [x, 2.5, 0], 0.1, 0.9, 14);
  for (const side of SIDES) {
    model.box(LIVERY, [-1.4, 1.9], [1.55, 2.65], about(side * 1.05, 0.3));
    model.box(BRASS, [-0.3, 0.8], [1.95, 2.25], about(side * 1.35, 0.02));
    model.box(SIGNAL_RED, about(0, 4.4), [1.38, 1.56], about(side * 1.39, 0.02));
    model.round(DARK_LIVERY, "x", [3.7, 0.9, side * 1.02], 1.1, 0.36, 8);
  }
  return cab(model, [-3.3, -1.3], 3.7, 0x44474d);
}

export function shunter(): Model {
  const model = underframe(8, WARNING, 1.3)
    .box(LIVERY, [-1, 3.1], [1.3, 2.65], about(0, 0.9))
    .box(IRON, [3.1, 3.16], [1.55, 2.55], about(0, 0.65))
    .round(LAMP, "x", [3.1, 2.75, 0], 0.2, 0.15, 8)
    .round(IRON, "y", [1.9, 3.25, 0], 0.8, 0.15, 8)
    .box(CREAM, [-3.12, -0.98], [1.85, 2.05], about(0, 1.38));
  for (const x of spread(-0.3, 2.4, 4)) model.box(DARK_LIVERY, about(x, 0.32), [1.6, 2.45], about(0, 0.93));
  roof(model, LIVERY, [-1, 3.1], 2.65, 0.9, 0.3);
  return cab(model, [-3.1, -1], 3.55, CREAM);
}

/** A raked driving end at both ends of a body that reaches `half` from the middle. */
function drivingEnds(model: Model, half: number, nose: Finish, top: Finish): Model {
  for (const end of SIDES) {
    const level = (y: number, reach: number, width: number): Point[] => [
      [end * half, y, -1.42],
      [end * (half + reach), y, -width],
      [end * (half + reach), y, width],
      [end * half, y, 1.42],
    ];
    model.loft(nose, level(1.25, 1.2, 1.15), level(2.5, 1.25, 1.15));
    model.loft(GLASS, level(2.5, 1.1, 1.12), level(3.3, 0.7, 1.1));
    model.loft(LIVERY, level(3.3, 0.8, 1.14), level(3.5, 0.7, 1.12));
    model.crosswise(
      top,
      [
        [end * half, 3.5],
        [end * (half + 0.7), 3.5],
        [end * half, 3.92],
      ],
      about(0, 0.95),
    );
    model.loft(
      LIVERY,
      [
        [end * (half + 1.13), 2.5, -0.07],
        [end * (half + 1.13), 2.5, 0.07],
        [end * half, 2.5, 0],
      ],
      [
        [end * (half + 0.73), 3.3, -0.07],
        [end * (half + 0.73), 3.3, 0.07],
        [end * half, 3.3, 0],
      ],
    );
    for (const side of SIDES) model.round(LAMP, "x", [end * (half + 1.22), 1.9, side * 0.72], 0.14, 0.17, 8);
  }
  return roof(model, top, about(0, half), 3.5, 1.42);
}

export function diesel(): Model {
  const model = underframe(16, SIGNAL_RED)
    .box(LIVERY, about(0, 6.2), [1.25, 3.5], about(0, 1.42))
    .box(CREAM, about(0, 6.2), [1.85, 2.2], about(0, 1.44))
    .box(0x474b52, about(0, 1.9), [0.35, 1.1], about(0, 1.2));
  for (const x of spread(-3.3, 3.3, 5)) model.box(DARK_LIVERY, about(x, 0.6), [2.55, 3.25], about(0, 1.45));
  for (const x of [-3, -1.4, 2.5]) model.round(IRON, "y", [x, 3.98, 0], 0.2, x < 0 ? 0.6 : 0.25, 10);
  windows(model, [-5.4, 5.4], 0.9, [2.55, 3.25], 1.42);
  return drivingEnds(model, 6.2, WARNING, SLATE);
}

export function railcar(): Model {
  const model = underframe(18)
    .box(LIVERY, about(0, 7.2), [1.25, 2.35], about(0, 1.42))
    .box(CREAM, about(0, 7.2), [2.35, 3.5], about(0, 1.42))
    .box(0x474b52, about(0, 2.6), [0.4, 1.1], about(0, 1.15))
    .round(IRON, "y", [0, 4.05, 0], 0.3, 0.18, 8);
  windows(model, spread(-6.2, 6.2, 9), 1.15, [2.5, 3.25], 1.42);
  return drivingEnds(model, 7.2, LIVERY, 0xd5d8dc);
}
