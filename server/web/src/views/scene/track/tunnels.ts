// Hidden track: a stone portal where it meets the open, and a cover through which its trains can still be made out.

import { Color, DoubleSide, MeshLambertMaterial } from "three";
import { nodesOf } from "../../../geometry/track-index";
import { Layer } from "../kit/layer";
import { about, Model, type Outline, SIDES } from "../kit/model";
import type { Segment, Station } from "./line";
import { BED_DEPTH, type Plan } from "./plan";

const HEIGHT = 5.2;
const HALF_WIDTH = 2.4;
/** A portal's wall keeps this far from the centre of any track, so parallel tunnels share one portal. */
const WALL_CLEARANCE = 1.9;
const WALL = 0.55;
const COVER = new Color(0x2c4630);
const [STONE, COPING] = [0x9c9484, 0xc4bba6];

// biome-ignore format: a cross-section reads best on one line
const SECTION: Outline = [[-HALF_WIDTH, -BED_DEPTH], [-HALF_WIDTH, 3.6], [-1.2, HEIGHT], [1.2, HEIGHT], [HALF_WIDTH, 3.6], [HALF_WIDTH, -BED_DEPTH]];

function archModel(): Model {
  const half = HALF_WIDTH + 2 * WALL;
  const model = new Model()
    .box(STONE, [0, 1.2], [HEIGHT, HEIGHT + 0.9], about(0, half))
    .box(COPING, [-0.15, 1.35], [HEIGHT + 0.9, HEIGHT + 1.2], about(0, half + 0.15));
  for (const side of SIDES) {
    // biome-ignore format: an outline reads best on one line
    model.lengthwise(STONE, [[side * HALF_WIDTH, 3.6], [side * 1.2, HEIGHT], [side * HALF_WIDTH, HEIGHT]], [0, 1.2]);
  }
  return model;
}

export class Tunnels extends Layer {
  readonly #covers = this.ribbon(
    new MeshLambertMaterial({
      vertexColors: true,
      transparent: true,
      opacity: 0.3,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    }),
  );
  readonly #arches = this.batch(archModel());
  readonly #walls = this.batch(new Model().box(STONE, [0, 1.2], [-BED_DEPTH, HEIGHT], about(0, WALL)));

  constructor(readonly plan: Plan) {
    super(plan.anchor);
  }

  lay(segment: Segment): void {
    const { line, from, to } = segment;
    const { edge, kind, segments } = line;
    if (!edge.tunnel || kind === "turntable") return;
    if (!this.#hasTrackOver(from)) this.#covers.sweep(segment, from.rib(SECTION), to.rib(SECTION), COVER);
    if (segment === segments[0]) this.#portal(segment, edge.nodeA);
    if (segment === segments.at(-1)) this.#portal(segment, edge.nodeB);
  }

  #portal(segment: Segment, node: string): void {
    const { plan } = this;
    const station = segment.line.leaving(node, 0);
    const neighbour = nodesOf(plan.track).get(node)?.neighbour;
    const isOpenBeyond = ({ line: { edge } }: Segment) =>
      !edge.tunnel && (edge.nodeA === neighbour || edge.nodeB === neighbour);
    if (!plan.near(station.position, 1).some(isOpenBeyond)) return;
    if (!this.#hasTrackOver(station)) this.#arches.keep(segment, station.matrix());
    for (const aside of SIDES.map((side) => side * (HALF_WIDTH + WALL))) {
      const isInTheWay = ({ from }: Segment) => Math.abs(from.position.y - station.position.y) < HEIGHT;
      if (!plan.near(station.beside(aside), WALL_CLEARANCE).some(isInTheWay)) {
        this.#walls.keep(segment, station.matrix(aside));
      }
    }
  }

  /** Plans give less headroom than life does, and a roof must not come up through the track above. */
  #hasTrackOver({ position }: Station): boolean {
    return this.plan.near(position, 2 * HALF_WIDTH).some(({ from }) => {
      const rise = from.position.y - position.y;
      return rise > 1.5 && rise < HEIGHT + 1.2;
    });
  }
}
