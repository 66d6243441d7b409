// Every screen, at four sizes and with long names: nothing covers anything, nothing is cut off, no id is shown, and
// axe finds nothing serious. SCREENSHOTS names a folder for a picture of each.

import { readdirSync, readFileSync } from "node:fs";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { InvitationLink, MemberToken } from "../src/protocol";
import { button, drop, sees, test } from "./support/club";
import { faultsOfScreen } from "./support/measure";
import { BASEMENT, MILL, RING } from "./support/plans";
import type { Server } from "./support/server";

const LONG = "The Delaware and Lackawanna Western Evening Milk Express";
const UNBROKEN = "Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch";

async function crowdedLayout(server: Server): Promise<{ link: string; id: string }> {
  const [pilot, cut] = MILL.trains;
  await server.call("PUT", "/layouts/yard?replace=true", {
    ...MILL,
    name: LONG,
    pieces: MILL.pieces.map((piece) => ({ ...piece, name: piece.name && LONG })),
    trains: [
      { ...pilot, name: UNBROKEN },
      {
        ...cut,
        vehicles: [
          { id: "goods-5", stock: "boxcar", name: LONG, carType: UNBROKEN, load: LONG, waybill: { to: "p51" } },
        ],
      },
    ],
    locations: [{ id: "town-1", name: UNBROKEN }],
    spots: [
      { id: "p51", name: UNBROKEN, location: "town-1", edges: ["siding"], accepts: [UNBROKEN] },
      { id: "p52", name: LONG, kind: "yard", location: "town-1", edges: ["main"] },
    ],
    services: [{ id: "run-1", name: UNBROKEN, engine: "pilot-0", stops: ["town-1"], times: ["12:30"] }],
    signals: [{ id: "sig1", edge: "main", ess: 60, isAtoB: true }],
    clock: { time: "12:00", rate: 0 },
    backdrop: { layers: [{ name: LONG }] },
    roads: RING.roads.map((road) => ({ ...road, name: UNBROKEN })),
    cars: [{ id: "car7", name: LONG, position: [0, 0, 40], parked: true }],
  });
  for (const command of [
    { type: "dealJobs", seed: 7 },
    { type: "setSpeedLimit", piece: "main", speed: 21.997296619999997 },
    { type: "setStock", stock: { id: "s1", name: UNBROKEN, look: "tanker", length: 21.997296619999997 } },
    { type: "chat", text: `${UNBROKEN} ${LONG}` },
  ]) {
    await server.call("POST", "/layouts/yard/commands", command);
  }
  await server.call("POST", "/layouts/yard/savepoints", { name: UNBROKEN });
  await server.call("POST", "/layouts/yard/members", { name: LONG, role: "viewer" });
  const { id, token } = await server.call<MemberToken>("POST", "/layouts/yard/members", {
    name: UNBROKEN,
    role: "owner",
  });
  return { id, link: `${server.origin}/#layout=yard&token=${token}` };
}

/** The ids of the buttons that lead to each screen. */
const SCREENS = [
  [],
  ["more", "shunt"],
  ["cab-fold"],
  ["cab-unfold", "more", "give-train"],
  ["search"],
  ["people"],
  ["menu"],
  ...[
    "session",
    "jobs",
    "turnouts",
    "roads-and-cars",
    "layers",
    "invite",
    "members",
    "history",
    "save-points",
    "export",
    "this-layout",
    "settings",
    "devices",
    "throttles",
    "keys",
  ].map((entry) => ["menu", entry]),
  ["menu", "jobs", "jobs-deal"],
  ["menu", "jobs", "hint"],
  ...["locations", "fleet", "setup-propose"].map((entry) => ["menu", "session", entry]),
  ...["spots", "services", "fleet"].map((entry) => ["menu", "session", entry, "change-it"]),
  ["menu", "session", "session-start-alone"],
  ["menu", "session", "job-take-it"],
  ["menu", "session", "manifest-of", "hint"],
  ["menu", "close"],
  ["menu", "session", "session-end", "session-end"],
  ["menu", "invite", "invite-make"],
  ["menu", "members", "manage-it", "ban"],
  ["menu", "save-points", "restore"],
  ["menu", "this-layout", "recording"],
  ["menu", "devices", "device-add"],
  ["menu", "devices", "sign-out-others"],
  ["menu", "throttles", "throttle-make-code"],
  ["menu", "roads-and-cars", "car-add"],
  ["menu", "roads-and-cars", "race-on"],
  ["task-dispatch"],
  ...["trains", "turnouts", "spots", "clock", "route-set"].map((entry) => ["task-dispatch", entry]),
  ["task-dispatch", "roster", "change-it"],
  ["task-dispatch", "schedule", "schedule-point"],
  ["task-build"],
  ...["tool-signal", "road", "look", "clear"].map((entry) => ["task-build", entry]),
  ["task-build", "shape-path", "path-edit"],
  ["task-build", "shape-helixLeft"],
  ["toy-mode"],
  ["clear"],
  ["toy-leave", "cars", "car-drive"],
];

const SIZES = [
  [360, 640, "de"],
  [667, 331, "de"],
  [1100, 700, "de"],
  [1440, 900, "en-GB"],
] as const;

/** Finds a button by the id of its text, in the panel if there is one. */
function buttonFinder(page: Page, language: string) {
  const folder = new URL("../src/text/catalogues/", import.meta.url);
  const catalogue = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(`${language}.ftl`))
    .map((file) => readFileSync(new URL(file, folder), "utf8"))
    .join("\n");
  return async (id: string) => {
    const text = catalogue.match(new RegExp(`^${id} = (.*)`, "m"))?.[1] ?? expect.unreachable(id);
    const name = new RegExp(`^${text.replace(/\{.*?\}/g, ".+")}${id === "car-drive" ? " .+" : ""}$`);
    const scope = (await page.locator(".dock").count()) > 0 ? page.getByRole("dialog") : page;
    return scope.getByRole("button", { name }).last();
  };
}

/** German has the longest words. axe is slow, so it sees the smallest screen and the largest. */
test.for(SIZES)("every screen fits %i by %i", async ([width, height, locale], { server, visit }) => {
  const { link, id } = await crowdedLayout(server);
  const page = await visit(link, { viewport: { width, height }, locale, lesson: true, hasTouch: width < 700 });
  const find = buttonFinder(page, locale);
  const faults: string[] = [];
  const inspect = async (screen: string) => {
    await page.waitForLoadState("networkidle");
    await expect.poll(() => page.evaluate(() => document.querySelector(".dock:empty"))).toBeNull();
    await page.waitForTimeout(150);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${width}-${screen}.png` });
    const found = await page.evaluate(faultsOfScreen);
    if (width === 360 || width === 1440) found.push(...(await seriousFindings(page)));
    faults.push(...found.map((fault) => `${screen}: ${fault}`));
  };

  await page.locator(".status .limit").waitFor();
  const send = (command: object) => server.call("POST", "/layouts/yard/commands", command);
  const order = { type: "giveOrder", train: "pilot", to: { spot: "p52" }, note: LONG };
  const closeAll = async () => {
    while ((await page.locator(".dock, .prompt").count()) > 0) await page.keyboard.press("Escape");
  };
  await closeAll();
  await send(order);
  await (await find("order-acknowledge")).waitFor();
  await inspect("order");
  await (await find("menu")).click();
  await inspect("order_menu");
  await send({ type: "cancelOrder", train: "pilot" });
  for (const steps of SCREENS) {
    await closeAll();
    if (steps.length === 0) await send({ type: "handOver", train: "pilot", to: id });
    for (const step of steps) {
      // A wide cab has everything on show.
      if (step !== "more" || width < 700) await (await find(step)).click();
    }
    await inspect(steps.join("_") || "cab");
  }
  await page.keyboard.press("Escape");
  await send(order);
  for (const step of ["menu", "desk"]) await (await find(step)).click();
  await page.waitForFunction(() => window.highballSchematic?.labels.length);
  await inspect("desk");
  if ((await page.locator(".dock").count()) === 0) await (await find("traffic")).click();
  await inspect("desk_traffic");
  await page.getByRole("dialog").getByRole("button", { name: UNBROKEN }).first().click();
  await inspect("desk_train");
  await (await find("order-give")).click();
  await inspect("desk_order");
  await (await find("close")).click();
  await (await find("desk-leave")).click();
  await page.locator(".title").click();
  await inspect("layouts");
  await drop(page, `${UNBROKEN}.xtc`, BASEMENT);
  await (await find("upload-replace")).waitFor();
  await inspect("upload");
  const invitation = await server.call<InvitationLink>("POST", "/layouts/demo/invitations", { role: "driver" });
  for (const [screen, address] of [
    ["lobby", `${server.origin}/#`],
    ["invitation", invitation.link],
  ] as const) {
    await page.goto(address);
    await page.locator(".card input").first().waitFor();
    await inspect(screen);
  }
  expect(faults).toEqual([]);
});

async function seriousFindings(page: Page): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] }),
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `axe: ${id} at ${html.slice(0, 120)}`));
}

test("the measure finds a panel that covers the cab, a cut caption and an id", async ({ server, visit }) => {
  const page = await visit(server.adminLink());
  await button(page, "Menu").click();
  await sees(page, "Settings");
  expect(await page.evaluate(faultsOfScreen)).toEqual([]);
  await page.evaluate(() => {
    Object.assign(document.querySelector<HTMLElement>(".dock")?.style ?? {}, {
      marginLeft: "-200px",
      translate: "-200px",
    });
    document.querySelector(".stop")?.append(" goods-5 and more words than fit".replaceAll(" ", "\u00a0"));
    document.querySelector("h2")?.append(" x68.0");
  });
  const faults = (await page.evaluate(faultsOfScreen)).join("\n");
  for (const fault of ["covers div.dock", "too narrow", "x68.0 is shown"]) expect(faults).toContain(fault);
});

test("the scene's own buttons leave the followed train and each other clear on a phone", async ({ server, visit }) => {
  const page = await visit((await crowdedLayout(server)).link, { webgl: true, viewport: { width: 360, height: 640 } });
  await page.locator(".status .limit").waitFor();
  for (const [width, height] of SIZES) {
    await page.setViewportSize({ width, height });
    await expect.poll(() => page.evaluate(faultsOfScreen)).toEqual([]);
  }
});
