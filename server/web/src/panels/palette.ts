// The server's catalogue as a palette, with fields for the chosen shape's sizes. It knows no shape but the path.

import type { Builder, Choice } from "../building/builder";
import type { Shape } from "../protocol";
import { capitalized, idInWords } from "../state/words";
import { box, button, el, field, fill, select, setAttribute } from "./dom";
import { openPath, SAMPLE_PATH } from "./path";
import { shapePicture } from "./shape-picture";
import { inDegrees, inMetres, sizeField } from "./sizes";

/** As a builder would look for them. Any other comes last, and is taken for a length. */
const SIZES = ["length", "radius", "angle", "rise", "bank"];
const ANGLES = ["angle", "bank"];

export class Palette {
  readonly shelf = el("div", { className: "palette", role: "group", ariaLabel: "Shapes" });
  readonly fields = el("div", { className: "sizes", role: "group", ariaLabel: "Sizes" });

  readonly #builder: Builder;
  /** Each shape keeps the sizes that it was last given. */
  readonly #choices = new Map<string, Choice>([["path", { shape: "path", ...SAMPLE_PATH }]]);
  #shapes = new Map<string, { shape: Shape; tile: HTMLElement }>();
  #shown: string | undefined;

  constructor(builder: Builder) {
    this.#builder = builder;
    builder.subscribe(() => this.#show());
  }

  get isStocked(): boolean {
    return this.#shapes.size > 0;
  }

  stock(shapes: Shape[], onChoice: () => void): void {
    const tile = ({ id, description, outline }: Shape) => {
      const onclick = () => {
        this.#builder.choose(this.choiceOf(id));
        onChoice();
      };
      return el("button", { title: description, onclick }, shapePicture(outline), el("span", {}, idInWords(id)));
    };
    this.#shapes = new Map(shapes.map((shape) => [shape.id, { shape, tile: tile(shape) }]));
    fill(this.shelf, ...[...this.#shapes.values()].map(({ tile }) => tile));
    this.#shown = undefined;
    this.#show();
  }

  choiceOf(shape: string): Choice {
    return this.#choices.get(shape) ?? { shape };
  }

  #show(): void {
    const { shape: id } = this.#builder.choice;
    const chosen = this.#shapes.get(id);
    if (!chosen || id === this.#shown) return;
    this.#shown = id;
    for (const { tile } of this.#shapes.values()) setAttribute(tile, "aria-pressed", tile === chosen.tile);
    chosen.tile.scrollIntoView({ block: "nearest", inline: "nearest" });
    fill(this.fields, ...this.#fieldsOf(chosen.shape));
  }

  #fieldsOf({ id, sizes, ends }: Shape): HTMLElement[] {
    const change = (changes: Partial<Choice>) => {
      this.#choices.set(id, { ...this.choiceOf(id), ...changes });
      this.#builder.choose(this.choiceOf(id));
    };
    const given: Record<string, unknown> = this.choiceOf(id);
    const rank = (name: string) => (SIZES.includes(name) ? SIZES.indexOf(name) : SIZES.length);
    const fields: HTMLElement[] = Object.entries(sizes)
      .sort(([one], [other]) => rank(one) - rank(other))
      .map(([name, usual]) => {
        const unit = ANGLES.includes(name) ? inDegrees : inMetres;
        return sizeField(capitalized(name), unit, Number(given[name] ?? usual), (size) => change({ [name]: size }));
      });
    if (id === "path")
      fields.push(
        box(
          "wide",
          button("Points and sections…", () => openPath(this.choiceOf(id), change)),
        ),
      );

    const entry = select(
      ends.map((end) => [end, end] as const),
      this.choiceOf(id).entry ?? "A",
    );
    entry.element.onchange = () => change({ entry: entry.value() });
    return ends.length > 1 ? [...fields, field("Join by", entry.element)] : fields;
  }
}
