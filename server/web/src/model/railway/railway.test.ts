import { describe, expect, test } from "vitest";
import { bufferStops, difference, edgesOf } from "../../geometry/track-index";
import type { Track, TrackChange, Welcome } from "../../protocol";
import { Railway } from "./railway";

/** Pieces of one edge and one switch each, joined to nothing. */
function pieces(...ids: string[]): Track {
  return {
    nodes: ids.flatMap((id) =>
      ["A", "B"].map((end) => ({ objId: `${id}.${end}`, position: [0, 0, 0], neighbour: null })),
    ),
    edges: ids.map((id) => ({ objId: id, piece: id, nodeA: `${id}.A`, nodeB: `${id}.B`, length: 20 })),
    switches: ids.map((id) => ({ objId: `${id}.Switch`, piece: id, states: 2, stateNames: [], openEdges: [] })),
    scenery: [],
  };
}

function welcomed(state = {}) {
  const railway = new Railway();
  const welcome = () =>
    railway.welcome({ state: { trains: [], switches: {}, ...state }, present: [], chat: [] } as unknown as Welcome);
  const edit = (change: Partial<TrackChange>) => {
    const nothing = { removed: [], removedScenery: [], added: pieces(), joints: {}, foulingPoints: {}, openEnds: [] };
    railway.applyEvent({ type: "trackChanged", by: "ann", change: { ...nothing, ...change } });
  };
  welcome();
  return { railway, welcome, edit, track: () => railway.track ?? expect.unreachable() };
}

describe("an edit", () => {
  test("is in the track and its index when listeners hear of it, and shares what it left alone", () => {
    const { railway, edit, track } = welcomed();
    const before = pieces("a", "ab", "b");
    railway.setTrack(before);
    expect([edgesOf(before).size, bufferStops(before).size]).toEqual([3, 6]);
    let heard: string[] = [];
    railway.subscribe(() => {
      heard = [...edgesOf(track()).keys()];
    });
    edit({ removed: ["a"], added: pieces("c"), joints: { "b.B": "c.A" }, foulingPoints: { b: [4] } });

    expect(heard).toEqual(["ab", "b", "c"]);
    expect([...edgesOf(before).keys()]).toEqual(["a", "ab", "b"]);
    expect([...bufferStops(track()).keys()]).toEqual(["ab.A", "ab.B", "b.A", "c.A", "c.B"]);
    expect(track().switches.map(({ piece }) => piece)).toEqual(["ab", "b", "c"]);
    expect(edgesOf(track()).get("b")?.foulingPoints).toEqual([4]);
    expect(edgesOf(track()).get("ab")).toBe(before.edges[1]);
    expect(before).toEqual(pieces("a", "ab", "b"));
  });

  test("takes a piece's state, lock, name and look away with it", () => {
    const { railway, edit } = welcomed({
      switches: { "a.Switch": 1, "b.Switch": 1 },
      locked: ["a.Switch", "b.Switch"],
      pieceNames: { a: "East", b: "West" },
      pieceLooks: { a: "toy", b: "toy" },
    });
    edit({ removed: ["a"] });
    const { switches, locked, pieceNames, pieceLooks } = railway;
    const left = [switches, locked, pieceNames, pieceLooks].map((kept) => [...kept.keys()]);
    expect(left).toEqual([["b.Switch"], ["b.Switch"], ["b"], ["b"]]);
  });

  test("puts scenery down, moves it and takes it away", () => {
    const { railway, edit, track } = welcomed();
    railway.setTrack(pieces());
    const tree = (id: string, x: number) => ({ id, kind: "tree" as const, position: [x, 0, 0] });
    edit({ added: { ...pieces(), scenery: [tree("oak", 1), tree("elm", 2)] } });
    edit({ removedScenery: ["elm"], added: { ...pieces(), scenery: [tree("oak", 3)] } });
    expect(track().scenery).toEqual([tree("oak", 3)]);
  });

  test.each([
    ["neither", pieces("a")],
    ["the first", pieces("a", "b")],
    ["both", pieces("b", "c")],
  ])("that overtakes the track is kept, when the track has %s of two", (_, fetched) => {
    const { railway, edit, track } = welcomed();
    edit({ added: pieces("b") });
    edit({ removed: ["a"], added: pieces("c") });
    railway.setTrack(fetched);
    expect(track()).toEqual(pieces("b", "c"));
  });

  test("from before the last welcome is not made again", () => {
    const { railway, welcome, edit, track } = welcomed();
    edit({ added: pieces("old") });
    welcome();
    railway.setTrack(pieces("new"));
    expect(track()).toEqual(pieces("new"));
  });
});

test("a cursor lasts until its builder stops or leaves, or the line is lost", () => {
  const { railway, welcome } = welcomed();
  for (const member of ["ann", "bo", "cy"]) railway.applyEvent({ type: "cursorMoved", member, position: [1, 2, 3] });
  railway.applyEvent({ type: "cursorMoved", member: "ann", position: null });
  railway.applyEvent({ type: "memberLeft", member: "bo" });
  expect([...railway.cursors]).toEqual([["cy", [1, 2, 3]]]);
  welcome();
  expect(railway.cursors.size).toBe(0);
});

test("the difference of two lists is right in any order", () => {
  const [a, b, c, d, newB] = [{ id: "a" }, { id: "b" }, { id: "c" }, { id: "d" }, { id: "b", isNew: true }];
  expect(difference([a, b, c], [newB, c, d])).toEqual({ gone: [a, b], come: [newB, d] });
  expect(difference([a, b, c], [d, c, a])).toEqual({ gone: [b], come: [d] });
});
