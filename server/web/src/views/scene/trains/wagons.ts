// The bodies of hauled vehicles.

import { about, DARK_LIVERY, LIVERY, type Model, type Point, SIDES, spread } from "../kit/model";
import { BRASS, CREAM, GLASS, IRON, roof, SIGNAL_RED, SLATE, underframe, windows } from "./parts";

export function coach(): Model {
  const model = underframe(18)
    .box(LIVERY, about(0, 8.4), [1.25, 2.3], about(0, 1.42))
    .box(CREAM, about(0, 8.4), [2.3, 3.45], about(0, 1.42))
    .box(IRON, about(0, 8.85), [1.3, 3.4], about(0, 0.6))
    .box(0x474b52, about(0, 2), [0.5, 1.1], about(0, 1.1));
  for (const end of SIDES) model.box(DARK_LIVERY, about(end * 7.6, 0.45), [1.3, 3.35], about(0, 1.435));
  for (const x of spread(-6, 6, 5)) model.box(0x6a7078, about(x, 0.25), [3.9, 4.08], about(0, 0.2));
  windows(model, spread(-5.95, 5.95, 8), 1.25, [2.45, 3.2], 1.42);
  windows(model, [-7.6, 7.6], 0.5, [2.5, 3.15], 1.43);
  return roof(model, 0xaab0b8, about(0, 8.5), 3.45, 1.47);
}

export function boxcar(): Model {
  const model = underframe(12)
    .box(LIVERY, about(0, 5.4), [1.25, 3.5], about(0, 1.35))
    .box(DARK_LIVERY, about(0, 1.1), [1.35, 3.3], about(0, 1.43))
    .box(IRON, [-1.2, 3.2], [3.3, 3.38], about(0, 1.45))
    .box(CREAM, [-4.1, -3.1], [2.5, 3], about(0, 1.37));
  for (const x of [-5.35, -4.3, -2.8, 2.8, 4.3, 5.35]) {
    model.box(DARK_LIVERY, about(x, 0.07), [1.25, 3.5], about(0, 1.41));
  }
  return roof(model, 0xc4c6c8, about(0, 5.55), 3.5, 1.46, 0.42);
}

export function tanker(): Model {
  const model = underframe(9)
    .round(LIVERY, "x", [0, 2.45, 0], 6.6, 1.15, 14)
    .round(DARK_LIVERY, "y", [0, 3.65, 0], 0.5, 0.45, 10)
    .box(IRON, about(0, 0.25), [1.25, 3.1], about(0, 1.2));
  for (const end of SIDES) {
    model.ball(LIVERY, [end * 3.3, 2.45, 0], [0.5, 1.15, 1.15]);
    model.round(IRON, "x", [end * 2.1, 2.45, 0], 0.14, 1.18, 14);
    model.box(IRON, about(end * 2.1, 0.3), [1.25, 1.8], about(0, 0.95));
  }
  return model;
}

export function hopper(): Model {
  const level = (y: number, x: number, z: number): Point[] => [
    [-x, y, -z],
    [x, y, -z],
    [x, y, z],
    [-x, y, z],
  ];
  const model = underframe(8)
    .loft(LIVERY, level(1.2, 2.2, 0.85), level(2.2, 3.3, 1.36))
    .box(LIVERY, about(0, 3.3), [2.2, 3.1], about(0, 1.36))
    .box(0x17181a, about(0, 3.15), [3, 3.12], about(0, 1.22));
  for (const x of spread(-3.25, 3.25, 5)) model.box(DARK_LIVERY, about(x, 0.08), [1.25, 3.08], about(0, 1.42));
  for (const x of spread(-2, 2, 4)) model.ball(0x202124, [x, 3.05, 0], [1.25, 0.7, 1.2], 0);
  return model;
}

export function flatcar(): Model {
  const model = underframe(14).box(LIVERY, about(0, 6.4), [1.2, 1.45], about(0, 1.42));
  for (const [z, y] of [
    [-0.84, 1.87],
    [0, 1.87],
    [0.84, 1.87],
    [-0.42, 2.58],
    [0.42, 2.58],
  ] as const) {
    model.round(0x85593a, "x", [z / 3, y, z], 11, 0.42, 7).round(0xe8c48c, "x", [z / 3, y, z], 11.05, 0.34, 7);
  }
  for (const x of spread(-4.5, 4.5, 4)) {
    for (const side of SIDES) model.box(IRON, about(x, 0.07), [1.3, 2.8], about(side * 1.33, 0.06));
  }
  return model;
}

export function caboose(): Model {
  const model = underframe(8)
    .box(LIVERY, about(0, 2.4), [1.25, 3.3], about(0, 1.35))
    .box(LIVERY, about(0, 0.9), [3.3, 4.25], about(0, 0.95))
    .box(GLASS, about(0, 0.93), [3.8, 4.12], about(0, 0.7))
    .round(IRON, "y", [1.8, 3.9, 0.5], 0.8, 0.1, 6);
  for (const end of SIDES) {
    model.box(LIVERY, about(end * 3.35, 0.04), [1.25, 2.15], about(0, 1.35));
    model.ball(SIGNAL_RED, [end * 3.42, 2.3, 0], 0.16, 0);
    for (const side of SIDES) model.box(BRASS, about(end * 3.35, 0.05), [1.25, 3.3], about(side * 1.3, 0.05));
  }
  windows(model, [-1.3, 1.3], 0.8, [2.25, 2.95], 1.35);
  windows(model, [0], 1.2, [3.8, 4.12], 0.95);
  roof(model, SLATE, about(0, 1.05), 4.25, 1.08, 0.2);
  return roof(model, SLATE, about(0, 3.5), 3.3, 1.46, 0.38);
}
