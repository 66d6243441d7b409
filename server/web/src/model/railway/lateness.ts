// How late a scheduled train is at this moment.

/** In the fast clock's seconds. The server says it only when it starts or stops growing, and it is counted on here. */
export function lateNow(
  { late, lateFrom }: { late?: number | null; lateFrom?: number | null },
  clockSeconds: number | undefined,
): number {
  const counted = typeof lateFrom === "number" && clockSeconds !== undefined ? clockSeconds - lateFrom : 0;
  return Math.max(late ?? 0, counted);
}
