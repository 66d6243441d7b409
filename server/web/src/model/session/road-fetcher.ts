// An event only names a road that has changed, as it may be large. This fetches such roads, a batch at a time.

import type { RoadGraph } from "../../protocol";
import type { Railway } from "../railway/railway";

const REFETCH_MS = 2000;

/** `fetchRoad` is asked only between one track's arrival and the next welcome, since all roads come with the track. */
export function followRoads(railway: Railway, fetchRoad: (objId: string) => Promise<RoadGraph>, signal: AbortSignal) {
  /** Whether each road that has changed is still there. */
  let changed = new Map<string, boolean>();
  let [hasTrack, busy, welcomes] = [false, false, 0];

  async function catchUp(): Promise<void> {
    if (busy || !hasTrack || changed.size === 0 || signal.aborted) return;
    const [taken, welcome] = [changed, welcomes];
    [busy, changed] = [true, new Map()];
    const wanted = [...taken].filter(([, isThere]) => isThere);
    const laid = await Promise.all(wanted.map(([objId]) => fetchRoad(objId))).catch(() => undefined);
    busy = false;
    if (welcome === welcomes) {
      if (laid) railway.setRoads([...railway.traffic.roads.filter(({ objId }) => !taken.has(objId)), ...laid]);
      else changed = new Map([...taken, ...changed]);
    }
    setTimeout(catchUp, laid ? 0 : REFETCH_MS);
  }

  railway.subscribe((change) => {
    if (change.type === "welcome") [hasTrack, changed, welcomes] = [false, new Map(), welcomes + 1];
    if (change.type === "track") hasTrack = true;
    if (change.type === "roadChanged" || change.type === "roadRemoved") {
      changed.set(change.road, change.type === "roadChanged");
    }
    if (change.type !== "roads") void catchUp();
  });
}
