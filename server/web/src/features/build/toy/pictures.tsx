// Toy mode's pictures, in colour on a 48 by 48 grid. They have to be understood without a word.

/** An outline and its colour. With a width it is a line, and without one it is filled. */
type Stroke = [outline: string, colour: string, width?: number, dashes?: string];

const [WOOD, GROOVE, DARK, WHITE] = ["#e9b872", "#8a5a2b", "#26323a", "#ffffff"];
const [RED, GREEN, BLUE, YELLOW, GREY] = ["#e0392d", "#2e9e4f", "#2f7fd6", "#ffc933", "#8d99a3"];

/** Wooden track with two grooves. */
const track = (line: string, width = 13): Stroke[] => [
  [line, GROOVE, width + 2],
  [line, WOOD, width],
  [line, GROOVE, width * 0.62],
  [line, WOOD, width * 0.36],
];
const disc = (x: number, y: number, radius: number) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
const badge = (colour: string, sign: string): Stroke[] => [
  [disc(38, 10, 9), colour],
  [sign, WHITE, 3],
];
const PLUS = badge(GREEN, "M38 5v10M33 10h10");
const ENGINE: Stroke[] = [
  ["M3 16h14v20H3z", RED],
  ["M1 13h18v4H1zM25 15h6v9h-6z", DARK],
  ["M17 23h19a5 5 0 0 1 0 13H17z", BLUE],
  ["M6 20h8v7H6z", WHITE],
  [disc(11, 38, 7) + disc(26, 40, 5) + disc(37, 40, 5), DARK],
  [disc(11, 38, 2.5) + disc(26, 40, 2) + disc(37, 40, 2), YELLOW],
];

const PICTURES = {
  left: [...track("M33 46V38Q33 21 17 15"), ["M2 9L22 2L14 27z", BLUE]],
  straight: [...track("M24 46V16"), ["M24 1L37 17H11z", BLUE]],
  right: [...track("M15 46V38Q15 21 31 15"), ["M46 9L26 2L34 27z", BLUE]],
  back: [...track("M18 46V29"), ["M18 25V3", "#8a5a2b55", 15, "4 3"], ...badge(RED, "M33 10h10")],
  loop: [...track("M18 12H17a12 12 0 0 0 0 24H31a12 12 0 0 0 0-24H30", 7), ["M18 12H30", GREEN, 9]],
  oval: track("M17 12a12 12 0 0 0 0 24H31a12 12 0 0 0 0-24z", 7),
  engine: ENGINE,
  train: [...ENGINE, ...PLUS],
  arrow: [["M8 24H38M27 12L39 24L27 36", DARK, 5]],
  go: [
    [disc(24, 24, 21), GREEN],
    ["M18 13L37 24L18 35z", WHITE],
  ],
  stop: [
    [disc(24, 24, 21), RED],
    ["M15 15h18v18H15z", WHITE],
  ],
  tree: [
    ["M21 30h6v16h-6z", GROOVE],
    [disc(24, 14, 12) + disc(15, 25, 10) + disc(33, 25, 10), GREEN],
  ],
  house: [
    ["M9 22h30v22H9z", YELLOW],
    ["M2 24L24 4L46 24z", RED],
    ["M14 30h8v14h-8z", GROOVE],
    ["M27 29h8v8h-8z", BLUE],
  ],
  platform: [
    ["M2 35h44v9H2z", GREY],
    ["M9 14v21M39 14v21", DARK, 2.5],
    ["M2 15L8 6H40L46 15z", RED],
    [`${disc(24, 21, 3.5)}M20 35v-7a4 3 0 0 1 8 0v7z`, BLUE],
  ],
  rubber: [
    ["M14 20L29 5L45 21L30 36z", "#f27aa0"],
    ["M14 20L30 36L23 43H13L2 32z", BLUE],
  ],
  crossing: [...track("M24 46V2", 11), ...track("M2 24H46", 11), ["M19 19h10v10H19z", WOOD]],
  bridge: [
    ["M1 40V30Q24 0 47 30V40H36V34a12 12 0 0 0-24 0V40z", RED],
    ...track("M1 29Q24 -1 47 29", 5),
    ["M20 30h8l6 17H14z", WOOD],
    ["M22 30l-3 17M26 30l3 17", GROOVE, 1.6],
  ],
  fresh: [["M2 42L10 18H38L46 42z", "#8cc152"], ["M2 42h44v4H2z", GROOVE], ...PLUS],
  bin: [
    ["M11 15h26l-3 30H14z", GREY],
    ["M7 11h34M19 6h10", DARK, 4],
    ["M19 21v18M29 21v18", WHITE, 2.5],
  ],
  undo: [
    ["M16 17H28a12 12 0 0 1 0 24H18", BLUE, 7],
    ["M2 17L18 4V30z", BLUE],
  ],
  yes: [["M7 25L19 37L42 11", GREEN, 8]],
  no: [["M10 10L38 38M38 10L10 38", RED, 8]],
  door: [
    ["M11 4h26v41H11z", GROOVE],
    ["M15 8h18v14H15z", "#bfe3ff"],
    [disc(31, 29, 2.5), YELLOW],
  ],
} satisfies Record<string, Stroke[]>;

export type PictureName = keyof typeof PICTURES;

/** `boiler` is the colour of an engine's. */
export function ToyPicture({ name, boiler = BLUE }: { name: PictureName; boiler?: string }) {
  const strokes: Stroke[] = PICTURES[name];
  return (
    <svg class="picture" viewBox="0 0 48 48" aria-hidden="true">
      {strokes.map(([outline, colour, width, dashes]) =>
        width ? (
          <path
            key={outline + colour + width}
            d={outline}
            fill="none"
            stroke={colour}
            stroke-width={width}
            stroke-dasharray={dashes}
          />
        ) : (
          <path key={outline} d={outline} fill={colour === BLUE ? boiler : colour} />
        ),
      )}
    </svg>
  );
}
