// Whether the dispatcher's desk is on show, and its place in the page's address.

import { signal } from "@preact/signals";
import { addressOf } from "../api/link";
import { closePanels } from "../ui/panels";

export const DESK_TABS = ["schematic", "graph", "timetable"] as const;
export type DeskTab = (typeof DESK_TABS)[number];

/** There is none while the railway itself is on show. */
export const deskTab = signal<DeskTab>();

export function deskTabIn(fragment: string): DeskTab | undefined {
  const wanted = new URLSearchParams(fragment.slice(1)).get("desk");
  return wanted === null ? undefined : (DESK_TABS.find((tab) => tab === wanted) ?? "schematic");
}

export function addressWithDesk(layout: string, tab: DeskTab | undefined): string {
  return addressOf(layout) + (tab ? `&desk=${tab}` : "");
}

export function openDesk(): void {
  closePanels();
  deskTab.value = "schematic";
}

export function leaveDesk(): void {
  closePanels();
  deskTab.value = undefined;
}
