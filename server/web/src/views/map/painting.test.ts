import { expect, test } from "vitest";
import type { Track } from "../../protocol";
import { paintSwitches } from "./painting";
import { Viewport } from "./viewport";

test("turnouts that stand toe to toe each have a knob of their own", () => {
  const route = (piece: string, leg: number, x: number) => {
    const geometry = {
      trackCoordinates: [
        [0, 0, 0],
        [x, 0, leg],
      ],
    };
    return { objId: `${piece}.${leg}`, piece, length: 40, nodeA: `${piece}.A`, nodeB: `${piece}.B${leg}`, geometry };
  };
  const edges = [route("east", 0, 40), route("east", 1, 40), route("west", 0, -40), route("west", 1, -40)];
  const switches = ["east", "west"].map((id) => ({ objId: `${id}.Switch`, openEdges: [[`${id}.0`], [`${id}.1`]] }));
  const brush = { beginPath() {}, arc() {}, fill() {} } as unknown as CanvasRenderingContext2D;

  const track = { edges, switches } as unknown as Track;
  const state = { locked: new Set<string>(), switches: new Map<string, number>() };
  const knobs = paintSwitches({ brush, viewport: new Viewport(), gauge: 1 }, track, track.edges, state);
  expect(knobs).toEqual([
    { id: "east.Switch", x: 10, y: 0 },
    { id: "west.Switch", x: -10, y: 0 },
  ]);
});
