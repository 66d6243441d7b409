// Fetches what the schematic shows and the socket does not bring: its lines, and the track that trains have reserved.

import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { paced } from "../../model/building/pace";
import { changesTrack } from "../../model/railway/railway";
import type { Schematic } from "../../protocol";
import { t } from "../../text/messages";
import { useLayout } from "../context";
import { useDesk } from "./context";

/** A builder may lay several pieces a second. */
const REFETCH_MS = 1000;
const RETRY_MS = 5000;
const RESERVATIONS_MS = 1000;
const NAME_CHANGES = ["spotChanged", "spotRemoved", "locationChanged", "locationRemoved"];

/** Keeps the view's schematic that of the track on show. Gives what to say while there is none to show. */
export function useSchematic(): string | undefined {
  const [{ railway, api, past }, { view }] = [useLayout(), useDesk()];
  const notice = useSignal<string | undefined>(t("schematic-drawing"));
  useLayoutEffect(() => {
    const show = (schematic: Schematic) => {
      view.show(schematic);
      notice.value = schematic.lines.length === 0 ? t("schematic-empty") : undefined;
    };
    if (past.value) return past.value.schematic.subscribe((schematic) => schematic && show(schematic));
    let isShown = true;
    let retry: ReturnType<typeof setTimeout> | undefined;
    const fetch = paced(REFETCH_MS, async () => {
      clearTimeout(retry);
      if (!isShown || !railway.track) return;
      try {
        const schematic = await api.call("GET /layouts/{id}/schematic");
        if (isShown) show(schematic);
      } catch (error) {
        notice.value = error instanceof Error ? error.message : String(error);
        retry = setTimeout(fetch, RETRY_MS);
      }
    });
    if (railway.track) fetch();
    const end = railway.subscribe((change) => (changesTrack(change) || NAME_CHANGES.includes(change.type)) && fetch());
    return () => {
      isShown = false;
      end();
    };
  }, [past.value]);
  return notice.value;
}

/** They change at every tick, so no event tells of them, and the past has none. It is better to show none than old ones. */
export function useReservations(): void {
  const [{ railway, api, past }, { view }] = [useLayout(), useDesk()];
  useLayoutEffect(() => {
    const fetch = paced(0, async () => {
      const isWanted =
        !document.hidden && !past.value && [...railway.trains.values()].some(({ autopilot }) => autopilot);
      const reservations = isWanted ? await api.call("GET /layouts/{id}/reservations").catch(() => []) : [];
      view.showReserved(past.value ? [] : reservations);
    });
    fetch();
    const timer = setInterval(fetch, RESERVATIONS_MS);
    return () => clearInterval(timer);
  }, [past.value]);
}
