// Remembers which mode each layout was left in.

import { recall, remember } from "../../settings/storage";
import type { Mode } from "./builder";

export function rememberMode(layout: string, mode: Mode): void {
  remember(`mode.${layout}`, mode === "drive" ? undefined : mode);
}

export function lastMode(layout: string): Mode {
  const last = recall(`mode.${layout}`);
  return last === "build" || last === "toy" ? last : "drive";
}
