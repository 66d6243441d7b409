// What the edit in hand would do, as the server sees it. The page works out no geometry and no collision itself.

import type { Command, Meeting, Preview } from "../../protocol";
import { Observable } from "../observable";
import type { Pointer } from "../pointer";
import { changesTrack, type Railway } from "../railway/railway";
import type { Builder } from "./builder";
import { paced } from "./pace";

const REST_MS = 80;
const MEETINGS: Meeting[] = ["crossing", "bridge"];

export interface Foresight extends Preview {
  edit: Command;
  /** Where it collides: the same edit with each way past that the server would accept. */
  ways: { meeting: Meeting; edit: Command }[];
}

export class Ghost extends Observable {
  readonly #builder: Builder;
  readonly #pointer: Pointer;
  readonly #preview: (edit: Command) => Promise<Preview>;
  readonly #ask = paced(REST_MS, () => this.#fetch());
  /** Replaced whenever the answer may differ, so that an answer to an older one can be told and dropped. */
  #question: { edit: Command } | undefined;
  #shown: Foresight | undefined;

  constructor(railway: Railway, builder: Builder, pointer: Pointer, preview: (edit: Command) => Promise<Preview>) {
    super();
    this.#builder = builder;
    this.#pointer = pointer;
    this.#preview = preview;
    builder.subscribe(() => this.#reconsider(false));
    pointer.subscribe(() => this.#reconsider(false));
    railway.subscribe((change) => changesTrack(change) && this.#reconsider(true));
  }

  /** The last answer stays until the next has come, or it would flicker under a moving pointer. */
  get shown(): Foresight | undefined {
    return this.#shown;
  }

  /** Toy mode shows only what has been refused. */
  #wanted(): Command | undefined {
    const [builder, { hovered, held }] = [this.#builder, this.#pointer];
    if (builder.mode === "drive" || builder.busy) return undefined;
    if (builder.mode === "toy") return builder.refused;
    return hovered?.edit ?? held?.edit ?? builder.refused ?? (held ? undefined : builder.extension());
  }

  #reconsider(trackHasChanged: boolean): void {
    const edit = this.#wanted();
    if (!trackHasChanged && JSON.stringify(edit) === JSON.stringify(this.#question?.edit)) return;
    this.#question = edit && { edit };
    if (edit) this.#ask();
    else this.#show(undefined);
  }

  async #fetch(): Promise<void> {
    const question = this.#question;
    if (!question) return;
    // The banner says so when the server is out of reach.
    const answer = await this.#foresee(question).catch(() => undefined);
    if (question === this.#question) this.#show(answer);
  }

  async #foresee(question: { edit: Command }): Promise<Foresight> {
    const { edit } = question;
    const preview = await this.#preview(edit);
    const collides = preview.problem?.code === "track_collision" && question === this.#question;
    if (!collides || (edit.type !== "extend" && edit.type !== "connect")) return { ...preview, edit, ways: [] };
    const ways = MEETINGS.map((meeting) => ({ meeting, edit: { ...edit, meeting } }));
    const previews = await Promise.all(ways.map((way) => this.#preview(way.edit)));
    return { ...preview, edit, ways: ways.filter((_, index) => !previews[index]?.problem) };
  }

  #show(foresight: Foresight | undefined): void {
    if (foresight === this.#shown) return;
    this.#shown = foresight;
    this.announce();
  }
}
