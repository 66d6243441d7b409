// The light at each time of day. Night is a bright moonlit one, since trains still have to be driven.

import { Color, MathUtils, Vector3 } from "three";
import { DAY_S } from "../../../model/railway/fast-clock";

const TINTS = ["zenith", "horizon", "nadir", "cloud", "sky", "ground", "beam"] as const;
type Palette = Record<(typeof TINTS)[number], number> & { ambient: number };

export interface Light extends Record<(typeof TINTS)[number], Color> {
  /** The strength of the light from `sky` and `ground`. */
  ambient: number;
  /** The strength of the `beam`, which is the sun's or the moon's. */
  direct: number;
  towards: Vector3;
}

// biome-ignore format: a table
const [DAY, DUSK, NIGHT]: [Palette, Palette, Palette] = [
  { zenith: 0x4f9be0, horizon: 0xdcecf2, nadir: 0x7fa3b8, cloud: 0xffffff, sky: 0xd4e6ff, ground: 0xb0a88c, beam: 0xfff1d8, ambient: 1.65 },
  { zenith: 0x4a62a8, horizon: 0xffb37a, nadir: 0x6a6488, cloud: 0xffc2a8, sky: 0xe6c8d0, ground: 0x9a8070, beam: 0xffa860, ambient: 1.4 },
  { zenith: 0x070d24, horizon: 0x24345c, nadir: 0x111a30, cloud: 0x3a486e, sky: 0x8ca2ec, ground: 0x505a80, beam: 0xb0c4ff, ambient: 1.15 },
];
const [SUNLIGHT, MOONLIGHT] = [2.6, 1];
/** Where the sun stands on a layout with no clock, and the moon on one with. */
const FIXED = new Vector3(-0.68, 0.66, 0.3).normalize();
/** A lower sun would throw shadows beyond their map. */
const LOWEST = 0.22;

/** `seconds` are from midnight. The sun rises in the east, which is +x, soon after five, and sets before seven. */
export function lightAt(seconds: number | undefined): Light {
  if (seconds === undefined) return { ...blend(DAY, 0), direct: SUNLIGHT, towards: FIXED };
  const angle = 2 * Math.PI * (seconds / DAY_S - 0.5);
  const height = 0.15 + 0.7 * Math.cos(angle);
  // The beam fades to nothing at the horizon, so shadows do not jump from the sun's to the moon's.
  if (height < 0) {
    const depth = MathUtils.smoothstep(-height, 0, 0.2);
    return { ...blend(NIGHT, 1 - depth), direct: MOONLIGHT * depth, towards: FIXED };
  }
  const towards = new Vector3(-Math.sin(angle), Math.max(height, LOWEST), 0.45).normalize();
  const direct = SUNLIGHT * MathUtils.smoothstep(height, 0, 0.12);
  return { ...blend(DAY, 1 - MathUtils.smoothstep(height, 0.08, 0.42)), direct, towards };
}

function blend(palette: Palette, dusk: number): Omit<Light, "direct" | "towards"> {
  const tints = TINTS.map((name) => [name, new Color(palette[name]).lerp(new Color(DUSK[name]), dusk)]);
  return { ...Object.fromEntries(tints), ambient: MathUtils.lerp(palette.ambient, DUSK.ambient, dusk) };
}
