// The train graph and the timetable.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import { button, sees, test } from "./support/club";

const TOWNS = ["Ashby", "Brill", "Corby", "Dent"];

/** Four towns in a row, and a railcar in the first and in the last. */
const LINE = {
  version: 1,
  pieces: TOWNS.map((objId, index) => ({
    objId,
    type: "section",
    vectorA: [200 * index, 0, 0],
    vectorB: [200 * index + 200, 0, 0],
    neighbourA: index > 0 ? `${TOWNS[index - 1]}.B` : undefined,
  })),
  spots: TOWNS.map((name) => ({ id: name, name, kind: "platform", edges: [name] })),
  trains: [
    { id: "local", name: "Local", edge: "Ashby", ess: 100, vehicles: [{ id: "one", stock: "railcar" }] },
    { id: "mail", name: "Mail", edge: "Dent", ess: 100, vehicles: [{ id: "two", stock: "railcar" }] },
  ],
  clock: { time: "08:00", rate: 6 },
};

async function printed(page: Page): Promise<string> {
  await button(page, "Print").click();
  await page.emulateMedia({ media: "print" });
  const text = await page.locator("body").innerText();
  await page.emulateMedia({ media: "screen" });
  return text;
}

test("a conflict is seen on the graph, mended in the timetable while trains run, and printed", async ({
  server,
  visit,
}) => {
  await server.call("PUT", "/layouts/line", LINE);
  const order = (command: object) => server.call("POST", "/layouts/line/commands", command);
  const stop = (spot: string, departure?: string) => ({ spot, departure });
  await order({ type: "pause" });
  await order({ type: "autopilot", train: "mail", stops: [stop("Corby", "08:50"), stop("Dent")] });
  await order({ type: "autopilot", train: "local", stops: [stop("Ashby"), stop("Brill", "08:30"), stop("Corby")] });
  await order({ type: "step", ticks: 30 * 60 });

  const page = await visit(`${server.adminLink("line")}&desk=graph`, { viewport: { width: 1180, height: 820 } });
  await sees(page, /08:3\d\s+Local waits .* for Mail, until/);
  for (const course of ["planned", "actual", "expected"]) {
    expect(await page.locator(`[data-train=local] .${course}`).getAttribute("d")).toMatch(/^M.+L/);
  }
  expect(await printed(page)).toMatch(/Ashby.*Brill.*Corby.*Local waits/s);

  await button(page, "Timetable").click();
  const table = page.getByRole("form", { name: "Local" });
  const press = (name: string) => table.getByRole("button", { name, exact: true }).click();
  await table.getByLabel("Stop 2 · Departure").fill("08:55");
  await press("Add a stop after Stop 3");
  await table.getByLabel("Stop 4", { exact: true }).selectOption("Ashby");
  await table.getByLabel("Forwards only").check();
  await press("Save");
  await sees(page, "Stop 4: Local has no way there");
  await press("Remove Stop 4");
  await press("Remove Stop 1");
  await press("Save");
  const local = async () => (await server.state("line")).trains.find(({ id }) => id === "local")?.autopilot;
  await expect.poll(local).toMatchObject({
    stops: [{ spot: "Brill", departure: "08:55" }, { spot: "Corby" }],
    next: 0,
    status: "dwelling",
  });
  await expect.poll(() => table.locator("td.expected").first().innerText()).toBe("08:55");
  expect(await printed(page)).toMatch(/^Timetable of .*Local.*Brill\s+08:55.*Mail.*Corby\s+08:50/s);

  await button(page, "Graph").click();
  await sees(page, "None are expected");
});
