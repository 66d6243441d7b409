// A running time, such as a switch list's. The server gives it only when something happens, and this counts on in between.

export class Stopwatch {
  #seconds = 0;
  #startedMs: number | undefined;

  get seconds(): number {
    return this.#seconds + (this.#startedMs === undefined ? 0 : (performance.now() - this.#startedMs) / 1000);
  }

  set(seconds: number, running: boolean): void {
    this.#seconds = seconds;
    this.#startedMs = running ? performance.now() : undefined;
  }
}
