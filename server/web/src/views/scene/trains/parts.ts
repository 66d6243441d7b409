// What vehicles have in common: frames, buffers, roofs, windows and running gear.

import { about, type Finish, LIVERY, Model, type Range, SIDES, spread } from "../kit/model";
import { HALF_GAUGE } from "../track/looks";

export const IRON = 0x2b2d31;
export const BRASS = 0xe6b545;
export const GLASS = 0x2f4a60;
export const CREAM = 0xf5e9c8;
export const SIGNAL_RED = 0xcf3327;
export const LAMP = 0xfffbe0;
export const SLATE = 0x8d939b;

/** The frame, with buffers that end exactly at the vehicle's length. */
export function underframe(length: number, beam: Finish = IRON, floor = 1.25): Model {
  const half = length / 2;
  const model = new Model()
    .box(IRON, about(0, half - 0.6), [floor - 0.22, floor], about(0, 1.38))
    .box(IRON, about(0, half - 0.9), [0.6, floor - 0.2], about(0, 0.55))
    .box(IRON, about(0, half), [0.92, 1.04], about(0, 0.08));
  for (const end of SIDES) {
    model.box(beam, about(end * (half - 0.55), 0.08), [0.75, floor + 0.02], about(0, 1.4));
    const radii: Range = end > 0 ? [0.09, 0.22] : [0.22, 0.09];
    for (const side of SIDES) model.round(0x55595f, "x", [end * (half - 0.25), 1.05, side * 0.87], 0.5, radii, 6);
  }
  return model;
}

export function roof(model: Model, finish: Finish, along: Range, eaves: number, half: number, rise = 0.5): Model {
  const arc = spread(0, Math.PI, 7).map((a): [number, number] => [half * Math.cos(a), eaves + rise * Math.sin(a)]);
  return model.lengthwise(finish, arc, along);
}

/** Each pane runs right through the body, and so shows on both sides. */
export function windows(model: Model, middles: number[], width: number, heights: Range, half: number): Model {
  for (const x of middles) model.box(GLASS, about(x, width / 2), heights, about(0, half + 0.03));
  return model;
}

/** A cab with windows all round. */
export function cab(model: Model, along: Range, eaves: number, top: Finish): Model {
  const [rear, front] = along;
  const panes: Range = [eaves - 0.85, eaves - 0.2];
  model.box(LIVERY, along, [1.25, eaves], about(0, 1.36));
  for (const side of SIDES) model.box(GLASS, [rear - 0.03, front + 0.03], panes, about(side * 0.8, 0.36));
  windows(model, [(rear + front) / 2], (front - rear) * 0.55, panes, 1.36);
  return roof(model, top, [rear - 0.2, front + 0.2], eaves, 1.48, 0.4);
}

/** Two wheels of radius 1 on an axle along z, with spokes in livery that show them turn. */
export function wheelset(): Model {
  const model = new Model();
  for (const side of SIDES) {
    const z = side * (HALF_GAUGE + 0.02);
    model.round(0xc9ccd1, "z", [0, 0, z], 0.16, 1, 12).round(0x1e1f22, "z", [0, 0, z], 0.2, 0.86, 10);
    model.box(LIVERY, about(0, 0.86), about(0, 0.15), about(z, 0.12));
    model.box(LIVERY, about(0, 0.15), about(0, 0.86), about(z, 0.12));
  }
  return model;
}

/** For a wheelbase of 1. */
export function bogie(): Model {
  const model = new Model().box(IRON, about(0, 0.12), [0.5, 1.05], about(0, 1.08));
  for (const side of SIDES) {
    model.box(0x474b52, about(0, 0.62), [0.58, 0.78], about(side * 1.02, 0.07));
    for (const end of SIDES) model.box(BRASS, about(end * 0.5, 0.06), [0.36, 0.6], about(side * 1.02, 0.1));
  }
  return model;
}

/** A coupling rod from x = 0 to 1. */
export const rod = (): Model => new Model().box(0xe3e6ea, [-0.03, 1.03], about(0, 0.08), about(0, 0.04));
