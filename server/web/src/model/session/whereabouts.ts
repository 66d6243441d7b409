// Where the member's own trains and cars are, even on a hidden page, which draws nothing, or outside its area.

import type { Vector } from "../../geometry/vector";
import type { CarState, TrainState } from "../../protocol";
import type { Change, Railway } from "../railway/railway";

export class Whereabouts {
  readonly #railway: Railway;
  readonly #fetchTrain: (id: string) => Promise<TrainState>;
  /** The ids of the trains that the member was last known to drive. */
  #driven = new Set<string>();
  /** Those of them that are outside the area: they were handed over from afar, or ran on while the line was down. */
  readonly #strays = new Map<string, TrainState | undefined>();

  constructor(railway: Railway, fetchTrain: (id: string) => Promise<TrainState>) {
    this.#railway = railway;
    this.#fetchTrain = fetchTrain;
    railway.subscribe((change) => this.#follow(change));
  }

  /** Of all that the member drives, and of what the camera follows. That which is `picked` comes first. */
  held(picked: TrainState | CarState | undefined, isFollowed: boolean): Vector[] {
    const { trains, traffic, me } = this.#railway;
    const isMine = ({ driver }: TrainState | CarState) => Boolean(driver) && driver === me?.id;
    const lost = [...this.#driven].filter((id) => !trains.has(id));
    this.#driven = new Set([...lost, ...[...trains.values()].filter(isMine).map(({ id }) => id)]);
    for (const id of this.#strays.keys()) if (!lost.includes(id)) this.#strays.delete(id);
    for (const id of lost) if (!this.#strays.has(id)) void this.#seek(id);

    const strays = [...this.#strays.values()].filter((train) => train !== undefined);
    const own = [...trains.values(), ...traffic.cars.values(), ...strays].filter(isMine);
    const movers = new Set(picked && (isFollowed || isMine(picked)) ? [picked, ...own] : own);
    return [...movers].map((mover) => this.#railway.placeOf(mover)).filter((place) => place !== undefined);
  }

  async #seek(id: string): Promise<void> {
    this.#strays.set(id, undefined);
    const train = await this.#fetchTrain(id).catch(() => undefined);
    if (train && train.driver === this.#railway.me?.id) this.#strays.set(id, train);
    else this.#driven.delete(id);
  }

  #follow(change: Change): void {
    if (change.type === "driverChanged" && change.driver === this.#railway.me?.id) {
      this.#driven.add(change.train);
    } else if (change.type === "driverChanged" || change.type === "trainRemoved") {
      this.#driven.delete(change.train);
    } else if (change.type === "coupled") {
      this.#driven.delete(change.absorbed);
    }
  }
}
