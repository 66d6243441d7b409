// Tells the others where this builder is working: under the pointer, or else at the working end.

import type { Builder } from "../../model/building/builder";
import { paced } from "../../model/building/pace";
import { bearingOf } from "../../model/building/sites";
import type { Pointer } from "../../model/pointer";
import type { Session } from "../../model/session/session";

/** The server allows ten a second. */
const REST_MS = 125;
const NOWHERE = JSON.stringify(null);

export function shareCursor(session: Session, builder: Builder, pointer: Pointer): void {
  const { railway, signal } = session;
  let told: string | undefined = NOWHERE;

  const whereabouts = () => {
    const { mode, site } = builder;
    if (mode === "drive" || document.hidden || !railway.track) return null;
    return pointer.hovered?.position ?? (site && bearingOf(railway.track, site)?.position) ?? null;
  };
  const tell = paced(REST_MS, async () => {
    const position = whereabouts();
    if (JSON.stringify(position) === told || signal.aborted) return;
    told = JSON.stringify(position);
    if (await session.send({ type: "point", position })) told = undefined;
  });

  builder.subscribe(tell);
  pointer.subscribe(tell);
  document.addEventListener("visibilitychange", tell, { signal });
  // The server keeps no cursors, so a newcomer has to be told again.
  railway.subscribe(({ type }) => {
    if ((type !== "memberArrived" && type !== "welcome") || told === NOWHERE) return;
    told = undefined;
    tell();
  });
}
