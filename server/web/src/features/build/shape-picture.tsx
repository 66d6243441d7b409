// A shape's picture, drawn from its outline.

/** The picture's side, and what is left clear round it. */
const [SIDE, MARGIN] = [40, 3];
/** In metres. A shape that climbs less is shown flat. */
const FLAT = 0.5;
const POSTS = 6;

type Flatten = (point: readonly number[]) => [number, number];

/** From above, leading away from the member. */
const plan: Flatten = ([x = 0, , z = 0]) => [z, -x];

/** One that climbs is shown from the side and a little above, on posts. */
export function ShapePicture({ outline }: { outline: number[][][] }) {
  const heights = outline.flat().map(([, y = 0]) => y);
  const height = Math.max(...heights) - Math.min(...heights);
  const length = Math.max(...outline.flat().map((point) => Math.hypot(...plan(point))));
  // A railway's gradient would not show at its true scale.
  const stretch = Math.max(length / 2 / height, 1);
  const elevation: Flatten = ([x = 0, y = 0, z = 0]) => [x + z * 0.1, z * 0.35 - y * stretch];
  const flatten = height < FLAT ? plan : elevation;

  const posts = outline.flatMap((edge) =>
    edge
      .filter((_, index) => height >= FLAT && (edge.length - 1 - index) % Math.ceil(edge.length / POSTS) === 0)
      .map(([x = 0, y = 0, z = 0]) => [
        [x, y, z],
        [x, Math.min(...heights), z],
      ]),
  );
  const points = [...outline, ...posts].flat().map(flatten);
  const span = (axis: 0 | 1) => {
    const values = points.map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return { middle: (least + most) / 2, size: most - least };
  };
  const [across, down] = [span(0), span(1)];
  const scale = (SIDE - 2 * MARGIN) / (Math.max(across.size, down.size) || 1);
  const place = ([x, y]: [number, number]) =>
    `${(SIDE / 2 + (x - across.middle) * scale).toFixed(1)} ${(SIDE / 2 + (y - down.middle) * scale).toFixed(1)}`;
  const trace = (lines: number[][][]) => lines.map((line) => `M${line.map(flatten).map(place).join("L")}`).join("");

  return (
    <svg class="shape" viewBox={`0 0 ${SIDE} ${SIDE}`} aria-hidden="true">
      <path d={trace(posts)} />
      <path d={trace(outline)} />
    </svg>
  );
}
