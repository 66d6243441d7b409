// Things found by where they are, seen from above.

interface Place {
  x: number;
  z: number;
}

export class Grid<Item> {
  readonly #cells = new Map<string, Set<Item>>();

  /** An item's place must not change while it is in the grid. */
  constructor(
    readonly cellSize: number,
    readonly placeOf: (item: Item) => Place,
  ) {}

  add(item: Item): void {
    const key = this.#key(item);
    this.#cells.set(key, (this.#cells.get(key) ?? new Set<Item>()).add(item));
  }

  delete(item: Item): void {
    const key = this.#key(item);
    const cell = this.#cells.get(key);
    if (cell?.delete(item) && cell.size === 0) this.#cells.delete(key);
  }

  within({ x, z }: Place, radius: number): Item[] {
    const found: Item[] = [];
    for (let column = this.#cell(x - radius); column <= this.#cell(x + radius); column++) {
      for (let row = this.#cell(z - radius); row <= this.#cell(z + radius); row++) {
        for (const item of this.#cells.get(`${column} ${row}`) ?? []) {
          const place = this.placeOf(item);
          if ((place.x - x) ** 2 + (place.z - z) ** 2 <= radius ** 2) found.push(item);
        }
      }
    }
    return found;
  }

  #key(item: Item): string {
    const { x, z } = this.placeOf(item);
    return `${this.#cell(x)} ${this.#cell(z)}`;
  }

  #cell(coordinate: number): number {
    return Math.floor(coordinate / this.cellSize);
  }
}
