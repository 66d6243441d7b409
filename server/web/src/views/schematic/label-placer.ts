// Finds room for labels: never on another label, and on as little of the picture as can be.

import type { Point } from "../overlay/surface";
import { type Box, isClear } from "../overlay/tags";

/** In pixels. */
const CELL = 4;
/** What it costs to cover a cell of each. */
const COVER_COST = { track: 1, name: 3 };
/** For each of a label's heights that it lies from its train, and for leaving the place that it had. */
const COST = { row: 9, move: 22, train: 150 };
const ROWS = [-1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6, -7, 7, -8, 8];
const COLUMNS = [0, -0.55, 0.55, -1.1, 1.1];

/** Where a label is from its train, in its own width and height. */
export interface Slot {
  column: number;
  row: number;
}

const SLOTS: Slot[] = ROWS.flatMap((row) => COLUMNS.map((column) => ({ row, column })));

/** Keeps a coarse grid of what has been painted. */
export class LabelPlacer {
  readonly #width: number;
  readonly #height: number;
  readonly #columns: number;
  readonly #cells: Uint8Array;
  readonly #names: Box[] = [];

  constructor(width: number, height: number) {
    [this.#width, this.#height, this.#columns] = [width, height, Math.ceil(width / CELL) + 1];
    this.#cells = new Uint8Array(this.#columns * (Math.ceil(height / CELL) + 1));
  }

  addTrack(from: Point, to: Point): void {
    const steps = Math.ceil(Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) / CELL) || 1;
    for (let step = 0; step <= steps; step++) {
      const [x, y] = [from.x + ((to.x - from.x) * step) / steps, from.y + ((to.y - from.y) * step) / steps];
      if (x < 0 || y < 0 || x > this.#width || y > this.#height) continue;
      this.#cells[Math.floor(y / CELL) * this.#columns + Math.floor(x / CELL)] ||= COVER_COST.track;
    }
  }

  /** Takes the first of these that covers no other name and, unless it may, no track. */
  addName(boxes: Box[], mayCoverTrack = false): Box | undefined {
    const box = boxes.find((it) => isClear(it, this.#names) && (mayCoverTrack || this.#covered(it) === 0));
    if (!box) return undefined;
    this.#names.push(box);
    for (const [start, end] of this.#rowsOf(box)) this.#cells.fill(COVER_COST.name, start, end);
    return box;
  }

  /** For a label that moves. It keeps off `labels` at any price, and off `trains` if it can. */
  findSlot(wanted: Box, last: Slot | undefined, labels: Box[], trains: Box[]): { slot: Slot; box: Box } | undefined {
    const { width, height } = wanted;
    let [best, least]: [{ slot: Slot; box: Box } | undefined, number] = [undefined, Infinity];
    for (const slot of last ? [last, ...SLOTS] : SLOTS) {
      let cost = COST.row * (Math.abs(slot.row) + Math.abs(slot.column) * 1.5) + (slot === last ? 0 : COST.move);
      if (cost >= least) continue;
      const x = Math.min(Math.max(wanted.x + slot.column * width, width / 2), this.#width - width / 2);
      const box = { x, y: wanted.y + slot.row * height, width, height };
      if (box.y < height / 2 || box.y > this.#height - height / 2 || !isClear(box, labels)) continue;
      cost += this.#covered(box) + (isClear(box, trains) ? 0 : COST.train);
      if (cost < least) [best, least] = [{ slot, box }, cost];
    }
    return best;
  }

  #covered(box: Box): number {
    let sum = 0;
    for (const [start, end] of this.#rowsOf(box))
      for (let cell = start; cell < end; cell++) sum += this.#cells[cell] ?? 0;
    return sum;
  }

  /** The ranges of the cells whose middles are in a box. */
  *#rowsOf({ x, y, width, height }: Box): Generator<[number, number]> {
    const cell = (pixel: number, most: number) => Math.round(Math.min(Math.max(pixel, 0), most) / CELL);
    const [left, right] = [cell(x - width / 2, this.#width), cell(x + width / 2, this.#width)];
    for (let row = cell(y - height / 2, this.#height); row < cell(y + height / 2, this.#height); row++) {
      yield [row * this.#columns + left, row * this.#columns + right];
    }
  }
}
