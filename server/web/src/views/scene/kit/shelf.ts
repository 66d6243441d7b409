// Whose each slot of a buffer is, so that one owner's can be taken out of a mesh without building the rest again.
// The slots in use are always the first `count`.

export class Shelf {
  readonly #owners: unknown[] = [];
  readonly #slots = new Map<unknown, number[]>();

  get count(): number {
    return this.#owners.length;
  }

  /** The next free slot. */
  take(owner: unknown): number {
    const slot = this.#owners.push(owner) - 1;
    const own = this.#slots.get(owner);
    if (own) own.push(slot);
    else this.#slots.set(owner, [slot]);
    return slot;
  }

  /** Frees an owner's slots, and has `move` fill each gap from the end. Says whether there were any. */
  release(owner: unknown, move: (from: number, to: number) => void): boolean {
    for (const gap of this.#slots.get(owner)?.sort((one, other) => other - one) ?? []) {
      const lastOwner = this.#owners.pop();
      const last = this.count;
      if (gap === last) continue;
      const theirs = this.#slots.get(lastOwner) ?? [];
      theirs[theirs.indexOf(last)] = gap;
      this.#owners[gap] = lastOwner;
      move(last, gap);
    }
    return this.#slots.delete(owner);
  }
}
