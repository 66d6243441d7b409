// Joins the parts of building to one session, and remembers which mode each layout was left in.

import type { Session } from "../network/session";
import { toast } from "../panels/toasts";
import type { Pointer, Tool } from "../state/pointer";
import { may } from "../state/roles";
import { recall, remember } from "../state/storage";
import { capitalized } from "../state/words";
import { Builder, type Mode } from "./builder";
import { shareCursor } from "./cursor";
import { Ghost } from "./ghost";
import { pull } from "./pull";
import { siting } from "./tools";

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
  // What was under the pointer was worked out for the track, and the working end, as they were.
  builder.subscribe(() => builder.busy && pointer.hover(undefined));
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
