// Keeps a builder's work in view: the working end and its ghost, but never the pointer, which would chase itself.

import { addScaled, magnitude, subtract, type Vector, vectorOf } from "../../geometry/vector";
import { bearingOf } from "../../model/building/sites";
import type { Track } from "../../protocol";
import type { OpenLayout } from "../context";

/** In metres: the ground to show beyond the working end, and the most of a long piece. */
const ROOM_AHEAD = 25;
const FARTHEST = 200;

function pointsOf({ edges }: Track): Vector[] {
  return edges.flatMap(({ geometry }) => geometry?.trackCoordinates ?? []).map(vectorOf);
}

export function keepWorkInSight({ railway, builder, ghost, pointer, stage }: OpenLayout): void {
  /** The work, and then its ghost, are each brought into sight only once, so that the member can look elsewhere. */
  let seen = { work: "", ghost: false };
  const look = () => {
    const { mode, site, refused } = builder;
    const bearing = mode !== "drive" && railway.track && site && bearingOf(railway.track, site);
    const edit = JSON.stringify(refused ?? builder.extension());
    const next = !pointer.held && JSON.stringify(ghost.shown?.edit) === edit ? ghost.shown : undefined;
    const work = JSON.stringify([mode, bearing, edit]);
    if (work === seen.work && (seen.ghost || !next)) return;
    seen = { work, ghost: Boolean(next) };
    if (!bearing) return;
    const { position, outward } = bearing;
    const near = (next ? pointsOf(next.change.added) : []).filter((it) => magnitude(subtract(it, position)) < FARTHEST);
    stage.keepInSight([position, addScaled(position, outward, ROOM_AHEAD), ...near]);
  };
  builder.onMode((mode) => {
    // The other cameras ride with a train.
    if (mode !== "drive" && stage.view.value !== "map") stage.show("orbit");
  });
  builder.subscribe(look);
  ghost.subscribe(look);
  // The map changes its size whenever it comes to the front or leaves it, and then shows the whole track again.
  new ResizeObserver(() => {
    seen.work = "";
    look();
  }).observe(stage.map.element);
  // Track that closes a loop leaves no working end to follow.
  railway.subscribe((change) => {
    if (change.type !== "trackChanged" || change.by !== railway.me?.id || !builder.busy || builder.site) return;
    if (change.change.added.edges.length > 0) stage.keepInSight(pointsOf(change.change.added));
  });
}
