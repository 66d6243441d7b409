// An exported scene in X_ITE, an X3D browser that knows nothing of Highball. It is served from node_modules.

import { join } from "node:path";
import { expect } from "vitest";
import type X3D from "x_ite";
import type { TrainState } from "../src/protocol";
import { test } from "./support/club";
import { ADMIN_TOKEN } from "./support/server";

const X_ITE = join(import.meta.dirname, "../node_modules/x_ite/dist");
const NAME = `<b>"Tom" & 'Jerry'</b> \\`;

const LAYOUT = {
  version: 1,
  name: NAME,
  pieces: [
    { objId: "lead", type: "section", vectorA: [-40, 0, 0], vectorB: [0, 0, 0], neighbourB: "climb.A" },
    { objId: "climb", type: "helix", vectorA: [0, 0, 0], center: [0, 0, -50], angle: 4, rise: 20, crossSlopeB: -0.4 },
  ],
  trains: [{ id: "goods", edge: "climb", ess: 130, vehicles: [{ id: "engine", stock: "shunter", name: NAME }] }],
  scenery: [{ id: "oak", kind: "tree", position: [0, 0, -50] }],
};

/** Runs in the page. Gives what X_ITE made of the file. */
async function inspect(file: string) {
  const x3d = (window as unknown as { X3D: typeof X3D }).X3D;
  await x3d();
  const browser = x3d.getBrowser();
  const scene = await browser.createX3DFromString(file);
  await browser.replaceWorld(scene);
  await browser.nextFrame();

  const named = <Node>(name: string) => scene.getNamedNode(name) as Node;
  const outer = named<X3D.TransformProxy>("vehicle-engine");
  const inner = outer.children[0] as X3D.TransformProxy;
  const axis = (x: number, y: number, z: number) =>
    outer.rotation.multVec(inner.rotation.multVec(new x3d.SFVec3f(x, y, z)));
  const shapes = Array.from(named<X3D.GroupProxy>("piece-climb").children) as X3D.ShapeProxy[];
  const bed = (shapes[0] as X3D.ShapeProxy).geometry as X3D.TriangleStripSetProxy;
  return {
    roots: Array.from(scene.rootNodes, (node) => node?.getNodeTypeName()),
    names: [scene.getMetaData("title")?.[0], (outer.metadata as X3D.MetadataStringProxy).value[0]],
    viewpoint: browser.activeViewpoint?.description,
    vehicle: [outer, inner].map((node) => node.getNodeTypeName()),
    transformation: [outer.translation, axis(1, 0, 0), axis(0, 1, 0), axis(0, 0, 1)].map(({ x, y, z }) => [x, y, z]),
    track: shapes.map((shape) => shape.geometry?.getNodeTypeName()),
    bedHeights: Array.from((bed.coord as X3D.CoordinateProxy).point, (point) => point.y),
  };
}

test("X_ITE loads a scene, and puts a vehicle where the server has it", async ({ browser, server }) => {
  await server.call("PUT", "/layouts/hill", LAYOUT);
  const headers = { Authorization: `Bearer ${ADMIN_TOKEN}` };
  const file = await (await fetch(`${server.origin}/api/v1/layouts/hill/export?format=x3d`, { headers })).text();

  const page = await browser.newPage({ viewport: { width: 400, height: 300 } });
  const complaints: string[] = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" || /Parser/.test(message.text())) complaints.push(message.text());
  });
  await page.route("**", (route) => {
    const { origin, pathname } = new URL(route.request().url());
    if (origin !== server.origin) return route.abort();
    if (pathname !== "/") return route.fulfill({ path: join(X_ITE, pathname) });
    const body = '<meta charset="utf-8"><script src="/x_ite.min.js"></script><x3d-canvas splashScreen="false">';
    return route.fulfill({ contentType: "text/html", body });
  });
  await page.goto(server.origin);
  const seen = await page.evaluate(inspect, file);
  await page.close();

  expect(complaints).toEqual([]);
  expect(seen).toMatchObject({
    roots: ["WorldInfo", "NavigationInfo", "Background", "Viewpoint", "Group", "Group", "Group", "Transform"],
    names: [NAME, NAME],
    viewpoint: "Overview",
    vehicle: ["Transform", "Transform"],
    track: ["TriangleStripSet", "TriangleStripSet"],
  });
  expect([seen.bedHeights[0], seen.bedHeights.at(-1)]).toEqual([expect.closeTo(-0.15, 1), expect.closeTo(20.4, 1)]);
  const { vehicles } = await server.call<TrainState>("GET", "/layouts/hill/trains/goods");
  const near = (vector: number[]) => vector.map((number) => expect.closeTo(number, 3));
  expect(seen.transformation).toEqual(vehicles[0]?.transformation.map(near));
});
