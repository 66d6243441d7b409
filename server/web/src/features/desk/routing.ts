// What taps on the schematic do: the first chooses something, and a second sets a route from it or throws it.

import { type Signal, signal } from "@preact/signals";
import { robotOn } from "../../model/railway/crews";
import type { Railway } from "../../model/railway/railway";
import { drivesItself } from "../../model/railway/signalling";
import { hasEngine } from "../../model/railway/vehicles";
import type { Session } from "../../model/session/session";
import { explainRefusal } from "../../model/words/refusals";
import type { Command, TrackPoint } from "../../protocol";
import { may } from "../../protocol/roles";
import { clearRefusal } from "../../ui/toasts";
import { isSame, type Target } from "../../views/schematic/targets";

type RouteRequest = Omit<Extract<Command, { type: "setRoute" }>, "type">;

/** A route that something is in the way of. */
export interface Conflict {
  request: RouteRequest;
  text: string;
}

export class Routing {
  readonly conflict = signal<Conflict>();

  readonly #session: Pick<Session, "send" | "order" | "throwSwitch" | "onRefusal">;
  readonly #railway: Railway;
  readonly #chosen: Signal<Target | undefined>;
  #isAsking = false;

  constructor(session: Session, railway: Railway, chosen: Signal<Target | undefined>) {
    this.#session = session;
    this.#railway = railway;
    this.#chosen = chosen;
  }

  /** Where a route would start. A train that drives itself finds its own way. */
  get entrance(): Omit<RouteRequest, "to"> | undefined {
    const [chosen, railway] = [this.#chosen.value, this.#railway];
    if (!chosen || !may(railway.me, "dispatcher")) return undefined;
    if (chosen.kind !== "train") {
      const from = this.#pointOf(chosen);
      return from && { from };
    }
    const train = railway.trains.get(chosen.id);
    return train && hasEngine(train) && !drivesItself(train) && !robotOn(railway, train)
      ? { train: train.id }
      : undefined;
  }

  choose(target: Target | undefined): void {
    this.#chosen.value = target;
    this.conflict.value = undefined;
  }

  /** A train or a turnout is never an exit, so a tap that is meant to look at one sets nothing. */
  tap(target: Target | undefined): void {
    const [{ entrance }, to, isAgain] = [this, target && this.#pointOf(target), isSame(target, this.#chosen.value)];
    clearRefusal();
    if (isAgain && target?.kind === "turnout" && may(this.#railway.me, "driver")) this.#session.throwSwitch(target.id);
    else if (entrance && to && !isAgain) void this.set({ ...entrance, to });
    else this.choose(isAgain ? undefined : target);
  }

  /** After a refusal the entrance stays, so that another exit can be tried. */
  async set(request: RouteRequest): Promise<void> {
    if (this.#isAsking) return;
    const [command, chosen]: [Command, Target | undefined] = [{ type: "setRoute", ...request }, this.#chosen.value];
    this.#isAsking = true;
    clearRefusal();
    this.conflict.value = undefined;
    const refusal = await this.#session.send(command);
    this.#isAsking = false;
    if (refusal?.code === "route_conflict" && refusal.objId !== request.train) {
      this.conflict.value = { request, text: explainRefusal(this.#railway, command, refusal).text };
    } else if (refusal) this.#session.onRefusal(command, refusal);
    else if (this.#chosen.value === chosen) this.choose(undefined);
  }

  async queue({ request }: Conflict): Promise<void> {
    this.choose(undefined);
    await this.#session.order({ type: "queueRoute", ...request });
  }

  #pointOf(target: Target): TrackPoint | undefined {
    if (target.kind === "track") return { edge: target.edge, ess: target.ess };
    if (target.kind === "spot") return { spot: target.id };
    const found = target.kind === "signal" ? this.#railway.signalling.signals.get(target.id) : undefined;
    return found && { edge: found.edge, ess: found.ess, isAtoB: found.isAtoB };
  }
}
