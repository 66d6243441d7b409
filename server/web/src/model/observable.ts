// Something that tells its listeners whenever it may have changed.

export class Observable {
  readonly #listeners = new Set<() => void>();

  /** Returns what ends that. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  protected announce(): void {
    for (const listener of this.#listeners) listener();
  }
}
