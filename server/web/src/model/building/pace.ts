// Paces requests that follow the pointer, which moves at the display's rate.

/**
 * Gives a function that asks for `work`. It runs at once if it can, and otherwise once more when the last run has
 * ended and `restMs` have passed since that began. So `work` should read the latest wish itself.
 */
export function paced(restMs: number, work: () => Promise<unknown>): () => void {
  let [running, wanted] = [false, false];
  const run = async () => {
    running = true;
    while (wanted) {
      wanted = false;
      await Promise.allSettled([work(), new Promise((rested) => setTimeout(rested, restMs))]);
    }
    running = false;
  };
  return () => {
    wanted = true;
    if (!running) void run();
  };
}
