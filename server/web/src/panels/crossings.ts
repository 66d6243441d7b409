// The builder's offer to lift track that runs through other track, as it does in a plan with no heights.

import type { Workshop } from "../building/workshop";
import type { Problem } from "../protocol";
import { changesTrack } from "../state/railway";
import { iconButton } from "./dom";
import { toast } from "./toasts";

export const LIFT = "Lift the crossings into bridges";

export const isOverlap = ({ code }: Problem): boolean => code === "track_overlap";
export const hasOverlaps = (warnings: Problem[]): boolean => warnings.some(isOverlap);

/** Given the layout's warnings afterwards. */
export function liftingInWords(warnings: Problem[]): string {
  return hasOverlaps(warnings)
    ? "Some crossings are bridges now. At the others there is no room for ramps, or vehicles stand in the way, so trains take turns."
    : "The crossings are bridges now.";
}

/** It shows only while there is something to lift. */
export function liftButton({ session: { api, layout, railway }, builder, pointer }: Workshop): HTMLElement {
  const lift = async () => {
    pointer.hold(undefined);
    const warnings = (await builder.edit({ type: "bridgeCrossings" })) && (await api.warnings(layout).catch(() => {}));
    if (warnings) toast(`${liftingInWords(warnings)} Undo takes it back.`);
  };
  const element = Object.assign(iconButton("bridge", "Bridges", lift), { ariaLabel: LIFT, title: LIFT, hidden: true });

  let [isStale, isAsking, hadAny] = [false, false, false];
  const survey = async () => {
    if (!isStale || isAsking || builder.mode !== "build") return;
    [isStale, isAsking] = [false, true];
    element.hidden = !hasOverlaps(await api.warnings(layout).catch(() => []));
    hadAny ||= !element.hidden;
    isAsking = false;
    void survey();
  };
  railway.subscribe((change) => {
    if (!changesTrack(change)) return;
    // New track never overlaps, so asking after every piece would be wasted. Undoing a lift replaces several.
    isStale ||= change.type !== "trackChanged" || hadAny || change.change.removed.length > 1;
    void survey();
  });
  builder.onMode(survey);
  return element;
}
