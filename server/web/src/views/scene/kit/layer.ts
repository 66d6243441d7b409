// Parts that stay in the scene from one picture to the next, and can be taken out again by their owner.

import { Group, type Material, type Vector3 } from "three";
import { Batch, type BatchOptions } from "./batch";
import type { Model } from "./model";
import { Ribbon } from "./ribbon";

export class Layer extends Group {
  readonly #parts: (Batch | Ribbon)[] = [];

  /** `anchor` should be near what it will hold. */
  constructor(readonly anchor: Vector3) {
    super();
  }

  batch(model: Model, options?: BatchOptions): Batch {
    const batch = new Batch(model, options);
    batch.restart(this.anchor);
    return this.#hold(batch);
  }

  ribbon(material: Material, { castsShadow = false } = {}): Ribbon {
    return this.#hold(Object.assign(new Ribbon(this.anchor, material), { castShadow: castsShadow }));
  }

  release(owner: unknown): void {
    for (const part of this.#parts) part.release(owner);
  }

  #hold<Part extends Batch | Ribbon>(part: Part): Part {
    this.#parts.push(part);
    this.add(part);
    return part;
  }
}
