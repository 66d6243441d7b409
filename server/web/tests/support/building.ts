// What the tests of building share: the server's track, and places in the picture.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Track } from "../../src/protocol";
import type { Server } from "./server";

export type View = "scene" | "map";

export function trackOf(server: Server, layout: string): Promise<Track> {
  return server.call("GET", `/layouts/${layout}/track?geometry=true`);
}

export function openEnds({ nodes }: Track) {
  return nodes.filter(({ neighbour }) => !neighbour);
}

export function pieceCount({ edges }: Track): number {
  return new Set(edges.map(({ piece }) => piece)).size;
}

/** Waits until the server has that many pieces. */
export async function hasPieces(server: Server, layout: string, count: number): Promise<Track> {
  await expect.poll(async () => pieceCount(await trackOf(server, layout))).toBe(count);
  return trackOf(server, layout);
}

/** Where a place is in the window, once the view has come to rest. */
export async function pixelOf(page: Page, position: readonly number[], on: View): Promise<[number, number]> {
  const found = await page.waitForFunction(
    async ({ position, on }) => {
      const find = () => window.highball?.[on]?.overlay.pixelOf(position);
      const before = find();
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
      const at = find();
      return at && before && Math.hypot(at.x - before.x, at.y - before.y) < 0.01 ? at : undefined;
    },
    { position, on },
  );
  const at = await found.jsonValue();
  if (!at) return pixelOf(page, position, on);
  const canvas = await page.getByLabel(on === "map" ? "Map of the layout" : "The railway").boundingBox();
  return [(canvas?.x ?? 0) + at.x, (canvas?.y ?? 0) + at.y];
}

export async function clickAt(page: Page, position: readonly number[], on: View): Promise<void> {
  await page.mouse.click(...(await pixelOf(page, position, on)));
}

/** The colour of what the enlarged map has painted over the track at a place. */
export function inkAt(page: Page, position: readonly number[]): Promise<"red" | "pale" | "none"> {
  return page.getByLabel("Map of the layout").evaluate((canvas: HTMLCanvasElement, position) => {
    const { x = 0, y = 0 } = window.highball?.map.overlay.pixelOf(position) ?? {};
    const pixel = canvas.getContext("2d")?.getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1).data ?? [];
    const [red = 0, green = 0, , alpha = 0] = pixel;
    if (alpha === 0) return "none";
    return red > 2 * green ? "red" : "pale";
  }, position);
}
