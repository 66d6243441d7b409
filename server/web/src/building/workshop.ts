// Joins the parts of building to one session, and remembers which mode each layout was left in.

import { addScaled } from "../motion/vector";
import type { Session } from "../network/session";
import { vectorOf } from "../overlay/surface";
import { toast } from "../panels/toasts";
import type { Stage } from "../stage";
import type { Pointer, Tool } from "../state/pointer";
import { may } from "../state/roles";
import { recall, remember } from "../state/storage";
import { capitalized } from "../state/words";
import { Builder, type Mode } from "./builder";
import { shareCursor } from "./cursor";
import { Ghost } from "./ghost";
import { pull } from "./pull";
import { bearingOf } from "./sites";
import { siting } from "./tools";

/** How much ground is kept in sight beyond the working end, in metres. */
const ROOM_AHEAD = 25;

/** What the builder's panels and keys work with. */
export interface Workshop {
  session: Session;
  pointer: Pointer;
  builder: Builder;
  ghost: Ghost;
}

export function rememberMode(layout: string, mode: Mode): void {
  remember(`mode.${layout}`, mode === "drive" ? undefined : mode);
}

export function openWorkshop(session: Session, pointer: Pointer): Workshop {
  const { railway, api, layout } = session;
  const builder: Builder = new Builder({
    railway,
    send: (command) => session.send(command),
    // The ghost explains a collision, and offers the ways past it.
    onRefusal: ({ detail }) => builder.refused || session.signal.aborted || toast(capitalized(detail), "refusal"),
  });
  const ghost = new Ghost(railway, builder, pointer, (edit) => api.previewEdit(layout, edit));
  shareCursor(session, builder, pointer);

  const grab: Tool["grab"] = (aim) => pull(railway, (command) => session.order(command), aim);
  const resting = { drive: undefined, build: siting(railway, builder), toy: { ...siting(railway, builder), grab } };
  builder.onMode((mode) => {
    pointer.rest(resting[mode]);
    rememberMode(layout, mode);
  });
  railway.subscribe(({ type }) => {
    if (type !== "me") return;
    const last = recall(`mode.${layout}`);
    if (!may(railway.me, "builder")) builder.setMode("drive");
    else if (builder.mode === "drive" && (last === "build" || last === "toy")) builder.setMode(last);
  });
  return { session, pointer, builder, ghost };
}

/** The view follows the working end and its ghost, but never the pointer, which would chase itself. */
export function keepWorkInSight({ session: { railway }, builder, ghost, pointer }: Workshop, stage: Stage): void {
  let seen: string | undefined;
  const look = () => {
    const { mode, site, refused } = builder;
    const bearing = mode !== "drive" && railway.track && site && bearingOf(railway.track, site);
    const edit = JSON.stringify(refused ?? builder.extension());
    const next = !pointer.held && JSON.stringify(ghost.shown?.edit) === edit ? ghost.shown : undefined;
    const work = JSON.stringify([mode, stage.view, bearing, edit]);
    // Each is shown once, so that the member can look elsewhere.
    if (!bearing || seen === `${work} and its ghost` || (seen === work && !next)) return;
    seen = next ? `${work} and its ghost` : work;
    const laid = next?.change.added.edges.flatMap(({ geometry }) => geometry?.trackCoordinates ?? []) ?? [];
    const { position, outward } = bearing;
    stage.keepInSight([position, addScaled(position, outward, ROOM_AHEAD), ...laid.map(vectorOf)]);
  };
  builder.onMode((mode) => {
    // The other cameras ride with a train.
    if (mode !== "drive" && stage.view !== "map") stage.show("orbit");
  });
  builder.subscribe(look);
  ghost.subscribe(look);
}
