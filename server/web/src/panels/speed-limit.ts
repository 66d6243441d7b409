// A builder's dialog: sets or lifts one piece's speed limit.

import type { Session } from "../network/session";
import { kilometresAnHour } from "../state/words";
import { form, openDialog } from "./dialog";
import { button, el, field } from "./dom";

const USUAL_KMH = 40;

export function askSpeedLimit(session: Session, piece: string): void {
  const present = session.railway.signalling.speedLimits.get(piece);
  const value = String(present ? kilometresAnHour(present) : USUAL_KMH);
  const limit = el("input", { type: "number", min: "1", max: "360", required: true, autofocus: true, value });
  const set = async (speed: number | null) =>
    (await session.order({ type: "setSpeedLimit", piece, speed })) && dialog.close();
  const dialog = openDialog(
    "Speed limit",
    form("Set", () => set(limit.valueAsNumber / 3.6), field("Limit, km/h", limit)),
    present !== undefined && button("Lift the limit", () => set(null)),
  );
  limit.select();
}
