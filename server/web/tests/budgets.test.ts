// How much the page may weigh, and how many calls it may take to draw.

import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished } from "vitest";
import { button, placeOf, sees, test } from "./support/club";
import { busyRoads, largePlan } from "./support/plans";

/** Counts at WebGL itself, so that shadows are included, and keeps the most that one picture took. */
function countDrawCalls(): void {
  const webgl = WebGL2RenderingContext.prototype;
  let [calls, most, pictures] = [0, 0, 0];
  const apply = (draw: () => void, context: unknown, given: unknown[]) => {
    calls++;
    Reflect.apply(draw, context, given);
  };
  for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"] as const) {
    Object.assign(webgl, { [name]: new Proxy(webgl[name] as () => void, { apply }) });
  }
  requestAnimationFrame(function tally() {
    most = Math.max(most, calls);
    if (calls > 0) Object.assign(document.body.dataset, { most, pictures: ++pictures });
    calls = 0;
    requestAnimationFrame(tally);
  });
}

test("1,000 pieces, their signals, 500 vehicles, 2,000 cars and a drawing of 200,000 points draw in under 100 calls", async ({
  server,
  visit,
}) => {
  const plan = largePlan();
  const signals = plan.pieces
    .filter(({ type }) => type === "section")
    .flatMap(({ objId: edge }) => [true, false].map((isAtoB) => ({ id: `${edge}-${isAtoB}`, edge, ess: 1, isAtoB })));
  await server.call("PUT", "/layouts/large", { ...plan, ...busyRoads(), signals });
  const viewport = { width: 560, height: 640 };
  const page = await visit(server.adminLink("large"), { webgl: true, viewport, prepare: countDrawCalls });
  const counted = (name: string) => page.evaluate((name) => Number(document.body.dataset[name] ?? 0), name);
  await placeOf(page, "p0-0.Switch", "map");
  for (const view of ["Orbit", "Follow"]) {
    await button(page, view).dispatchEvent("click");
    const before = await counted("pictures");
    await expect.poll(() => counted("pictures")).toBeGreaterThan(before + 5);
  }

  const calls = await counted("most");
  console.info(`${calls} draw calls, with ${signals.length} signals`);
  expect(calls).toBeGreaterThan(10);
  expect(calls).toBeLessThan(100);
});

test("the code for driving is under 400 KB compressed, and has a strict policy", async ({ server, visit }) => {
  const page = await visit(server.adminLink("demo"));
  await sees(page, "Slide to drive");
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const files = [server.origin, ...loaded.filter((address) => !address.includes("/api/"))];
  const responses = await Promise.all(files.map((address) => fetch(address)));
  let bytes = 0;
  for (const response of responses) bytes += gzipSync(await response.arrayBuffer()).length;

  console.info(`${files.length} files, ${bytes} bytes gzipped`);
  expect(files.some((address) => address.endsWith(".js"))).toBe(true);
  expect(bytes).toBeLessThan(400_000);
  expect(responses[0]?.headers.get("Content-Security-Policy")).toMatch(/^default-src 'none'; script-src 'self';/);
});

test("a first join to 1,000 pieces takes under 1 MB, and a reconnection under 50 KB", async ({ server, visit }) => {
  const { pieces, trains } = largePlan();
  await server.call("PUT", "/layouts/yard?replace=true", {
    version: 1,
    pieces,
    trains: trains.slice(0, 6).map((train) => ({ ...train, throttle: 0 })),
  });
  // Every byte from the server is counted, headers and the socket's too.
  let bytes = 0;
  const relay = createServer((near) => {
    const far = connect(server.port, "127.0.0.1").on("data", ({ length }) => {
      bytes += length;
    });
    pipeline(near, far, near, () => undefined);
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => void relay.close());
  const page = await visit(server.adminLink().replace(`:${server.port}`, `:${(relay.address() as AddressInfo).port}`));
  const loadsOfTrack = () =>
    page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => name.includes("/track?")).length);
  await expect.poll(loadsOfTrack).toBe(1);
  await placeOf(page, "p0-0.Switch", "map");
  const first = bytes;

  await server.kill();
  await server.start();
  await expect.poll(loadsOfTrack).toBe(2);
  await sees(page, "Slide to drive");
  console.info(`${first} bytes to join, and ${bytes - first} to reconnect`);
  expect(first).toBeLessThan(1_000_000);
  expect(bytes - first).toBeLessThan(50_000);
});
