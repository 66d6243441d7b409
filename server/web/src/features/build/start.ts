// Joins the parts of building to one session.

import { Builder } from "../../model/building/builder";
import { Ghost } from "../../model/building/ghost";
import { lastMode, rememberMode } from "../../model/building/last-mode";
import type { Pointer, Tool } from "../../model/pointer";
import type { Session } from "../../model/session/session";
import { may } from "../../protocol/roles";
import { refusalText } from "../../text/refusals";
import { toast } from "../../ui/toasts";
import { shareCursor } from "./cursor";
import { pull } from "./pull";
import { siting } from "./tools";

export function startBuilding(session: Session, pointer: Pointer): { builder: Builder; ghost: Ghost } {
  const { railway, api, layout } = session;
  const builder: Builder = new Builder({
    railway,
    send: (command) => session.send(command),
    onRefusal(command, problem) {
      // The ghost explains a collision, and offers the ways past it.
      if (builder.refused || session.signal.aborted) return;
      if (command) session.onRefusal(command, problem);
      else toast(refusalText(problem), "refusal");
    },
  });
  const ghost = new Ghost(railway, builder, pointer, (body) => api.call("POST /layouts/{id}/preview", { body }));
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
    if (!may(railway.me, "builder")) builder.setMode("drive");
    else if (builder.mode === "drive") builder.setMode(lastMode(layout));
  });
  return { builder, ghost };
}
