import { expect, test } from "vitest";
import { union } from "../../geometry/extent";
import { markupOf } from "../markup";
import { base64Of, kartFilesAmong, offsetBeside } from "./kart-files";

const QUADS = `<?xml version="1.0"?><!-- <graph> p0="-900 -900 0" é -->
<Quads><quad p0="-10 -4 0" p1 = '0 2 0' p2="0 2 60" p3="0:1"/></Quads>`;

test.each([
  ["UTF-8", Buffer.from(QUADS)],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${QUADS}`)],
  ["Windows-1252", Buffer.from(QUADS, "latin1")],
  ["UTF-16", Buffer.from(QUADS, "utf16le")],
  ["UTF-16 with a mark", Buffer.from(`\ufeff${QUADS}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(QUADS, "utf16le").swap16()],
  ["big-endian UTF-16 with a mark", Buffer.from(`\ufeff${QUADS}`, "utf16le").swap16()],
])("quads in %s are known by their root, among other files", async (_, bytes) => {
  const [quads, graph] = [new File([bytes], "graph.xml"), new File(["<graph/>"], "b")];
  const others = ["<X3D><quads/></X3D>", "", "<quadsX/>"].map((text) => new File([text], "quads.xml"));
  const found = await kartFilesAmong([graph, ...others, quads]);
  expect([found.quads === quads, found.graph === graph]).toEqual([true, true]);
  expect(offsetBeside(await markupOf(quads), union([]), 0)).toEqual([0, 4, 0]);
  expect(await base64Of(quads)).toBe(bytes.toString("base64"));
});

test("two tracks at once are refused by name", async () => {
  const files = ["one", "two"].map((name) => new File([QUADS], name));
  await expect(kartFilesAmong(files)).rejects.toThrow("are the same kind of file");
});

test("a track goes east of what is built, and on its level", async () => {
  const markup = await markupOf(new Blob([QUADS]));
  expect(offsetBeside(markup, { west: 0, east: 100, north: 0, south: 200 }, 1)).toEqual([150, 5, 130]);
  expect(offsetBeside(markup, union([]), 0)).toEqual([0, 4, 0]);
  expect(offsetBeside("<quads/>", union([]), 0)).toEqual([0, 0, 0]);
});
