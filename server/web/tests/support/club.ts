// Gives each test a server with the yard on it, and pages in Chromium. Every page is also watched for what must
// never happen: an uncaught error, a breach of the Content-Security-Policy, another host, or a secret in a URL.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { test as base, expect } from "vitest";
import { YARD } from "./plans";
import { Server } from "./server";

/** A name for the loopback address that browsers do not trust as they do localhost. */
export const CLUB_HOST = "club.test";

const FLAGS = [
  "--enable-unsafe-swiftshader",
  // An emulated graphics card is far slower at anything but WebGL than Chromium's own drawing.
  "--disable-gpu-compositing",
  "--disable-accelerated-2d-canvas",
  "--no-proxy-server",
  `--host-resolver-rules=MAP ${CLUB_HOST} 127.0.0.1`,
];

export interface Visit extends BrowserContextOptions {
  /** WebGL in software is slow, so a page has it only where the test is about it. */
  webgl?: boolean;
  /** Whether the member has yet to be taught the cab. */
  lesson?: boolean;
  /** Runs before the page's own script. */
  prepare?: () => void;
}

interface Fixtures {
  browser: Browser;
  server: Server;
  /** Opens a link in a browser profile of its own. */
  visit(link: string, options?: Visit): Promise<Page>;
}

export const test = base.extend<Fixtures>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      // The headless shell is Chromium without its windows, and opens a page in less time.
      const executablePath = findBrowser("CHROMIUM", "chromium-headless-shell", "chromium");
      const browser = await chromium.launch({ executablePath, args: FLAGS });
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],

  server: async ({ onTestFinished }, use) => {
    const server = await Server.launch();
    // Unlike the end of a fixture, this runs even when another fixture has failed.
    onTestFinished(() => server.dispose());
    await server.call("PUT", "/layouts/yard", YARD);
    await use(server);
  },

  visit: async ({ browser, server }, use) => {
    const faults: string[] = [];
    const secrets: string[] = [];
    await use(async (link, { webgl = false, lesson = false, prepare, ...options } = {}) => {
      // A scene costs by the pixel. This has a quarter of them, and the same layout.
      const screen = { viewport: { width: 800, height: 600 }, deviceScaleFactor: webgl ? 0.5 : 1 };
      // Ireland has British words and metric units.
      const context = await browser.newContext({ ...screen, locale: "en-IE", ...options });
      context.setDefaultTimeout(60_000);
      await context.addInitScript(webgl ? removeAntialiasing : removeWebGl);
      if (!lesson) await context.addInitScript(skipLesson);
      if (prepare) await context.addInitScript(prepare);
      const page = await context.newPage();
      secrets.push(...(link.match(/(?<=token=|invite=|device=)[^&]+/g) ?? []));
      watch(page, new URL(link), secrets, faults);
      await page.goto(link);
      return page;
    });
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults).toEqual([]);
    expect(secrets.filter((secret) => server.log.includes(secret))).toEqual([]);
  },
});

/** The program that a variable names, or else the first of these on the PATH. */
export function findBrowser(variable: string, ...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error(`put ${names.join(" or ")} on PATH, or name one in ${variable}`);
  return found;
}

/** In software it draws every pixel four times. */
function removeAntialiasing(): void {
  HTMLCanvasElement.prototype.getContext = new Proxy(HTMLCanvasElement.prototype.getContext, {
    apply: (getContext, canvas, [kind, options]) =>
      Reflect.apply(getContext, canvas, [kind, { ...options, antialias: false }]),
  });
}

function skipLesson(): void {
  if (location.protocol === "http:") localStorage.setItem("highball.lesson", "off");
}

function removeWebGl(): void {
  HTMLCanvasElement.prototype.getContext = new Proxy(HTMLCanvasElement.prototype.getContext, {
    apply: (getContext, canvas, given) => (given[0] === "2d" ? Reflect.apply(getContext, canvas, given) : null),
  });
}

function watch(page: Page, link: URL, secrets: string[], faults: string[]): void {
  const inspect = (address: string) => {
    const { protocol, host, pathname, search } = new URL(address);
    if (protocol === "data:" || protocol === "blob:") return;
    if (host !== link.host) faults.push(`another host: ${address}`);
    if (secrets.some((secret) => (pathname + search).includes(secret))) faults.push(`a secret got out: ${address}`);
    if (/token|secret/.test(search)) faults.push(`a secret in a query: ${address}`);
  };
  page.on("request", (request) => inspect(request.url()));
  page.on("websocket", (socket) => inspect(socket.url()));
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
}

export function button(page: Page, name: string | RegExp): Locator {
  return page.getByRole("button", { name, exact: true });
}

/** Waits until the page shows a text. */
export async function sees(page: Page, text: string | RegExp): Promise<void> {
  await expect.poll(() => page.locator("body").innerText()).toMatch(text);
}

/** Waits until a switch is drawn, and finds its lever in the scene or its knob on the map. */
export async function placeOf(page: Page, objId: string, on: "scene" | "map"): Promise<[number, number]> {
  const found = await page.waitForFunction(
    ({ objId, on }) =>
      on === "scene" ? window.highball?.scene?.leverOnScreen(objId) : window.highball?.map.switchOnScreen(objId),
    { objId, on },
  );
  const { x, y } = (await found.jsonValue()) as { x: number; y: number };
  return [x, y];
}

/** Waits until a coupling, named by its label, or a place on the track is drawn, and clicks on it. */
export async function pointAt(page: Page, what: string | [edge: string, ess: number], on: "scene" | "map") {
  const found = await page.waitForFunction(
    ({ what, on }) => {
      const overlay = window.highball?.[on]?.overlay;
      return typeof what === "string" ? overlay?.couplingAt(what) : overlay?.trackAt(...what);
    },
    { what, on },
  );
  const { x, y } = (await found.jsonValue()) as { x: number; y: number };
  await page.getByLabel(on === "map" ? "Map of the layout" : "The railway").click({ position: { x, y } });
}

/** The one that is on show. */
export function panel(page: Page): Locator {
  return page.getByRole("dialog");
}

/** Presses buttons in the panel, one after another. */
export async function press(page: Page, ...names: (string | RegExp)[]): Promise<void> {
  for (const name of names) await panel(page).getByRole("button", { name, exact: true }).click();
}

/** Opens the menu, and presses these in it. */
export async function choose(page: Page, ...entries: string[]): Promise<void> {
  await button(page, "Menu").click();
  await press(page, ...entries);
}

/** The same for the dispatcher's panel. */
export async function dispatch(page: Page, ...entries: string[]): Promise<void> {
  await button(page, "Dispatch").click();
  await press(page, ...entries);
}

export function picker(page: Page): Locator {
  return page.getByRole("combobox", { name: "Train", exact: true });
}

/** Opens a sign-in link in a browser that is not yet signed in. */
export async function signIn(page: Page, link: string): Promise<void> {
  await page.goto(link);
  await button(page, "Sign in").click();
}

/** Drops a file on the page. An object goes as JSON. */
export function drop(page: Page, name: string, plan: string | object): Promise<void> {
  return dropFiles(page, { [name]: Buffer.from(typeof plan === "string" ? plan : JSON.stringify(plan)) });
}

/** Drops several at once, by their names. */
export async function dropFiles(page: Page, files: Record<string, Buffer>): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const { name, bytes } of files) {
        transfer.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
      }
      return transfer;
    },
    Object.entries(files).map(([name, bytes]) => ({ name, bytes: bytes.toString("base64") })),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}
