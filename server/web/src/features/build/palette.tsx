// The server's catalogue as a palette, with fields for the chosen shape's sizes. It knows no shape but the path.

import { useEffect, useRef } from "preact/hooks";
import type { Choice } from "../../model/building/builder";
import type { Shape } from "../../protocol";
import { isMessage, t } from "../../text/messages";
import { fieldName, unitOf } from "../../text/refusals";
import { formatNumber } from "../../text/units";
import { Button } from "../../ui/buttons";
import { bound, NumberField, Select } from "../../ui/fields";
import { useLoaded, useUpdates } from "../../ui/hooks";
import { showPanel } from "../../ui/panels";
import { useLayout } from "../context";
import { PathEditor } from "./path-editor";
import { ShapePicture } from "./shape-picture";

/** As a builder would look for them. Any other comes last. */
const SIZES = ["length", "radius", "angle", "rise", "bank"];

export function Palette() {
  const { api, builder, pointer } = useLayout();
  useUpdates(builder);
  const [shapes] = useLoaded(() => api.call("GET /shapes"));
  const chosen = shapes?.find(({ id }) => id === builder.choice.shape);
  const shelf = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    shelf.current?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [chosen]);
  const choose = (id: string) => {
    builder.choose(builder.choiceOf(id));
    pointer.hold(undefined);
  };
  // Enter in a size lays the piece. Quick presses are queued by the builder, so none may be dropped here.
  const lay = (event: Event) => {
    event.preventDefault();
    pointer.hold(undefined);
    void builder.lay();
  };
  return (
    <>
      <fieldset ref={shelf} class="palette" aria-label={t("shapes")}>
        {shapes?.map((shape) => (
          <Button key={shape.id} aria-pressed={shape === chosen} onPress={() => choose(shape.id)}>
            <ShapePicture outline={shape.outline} />
            <span>{shapeName(shape)}</span>
          </Button>
        ))}
      </fieldset>
      <form class="piece" onSubmit={lay}>
        <fieldset class="sizes" aria-label={t("sizes")}>
          {chosen && <Sizes key={chosen.id} shape={chosen} />}
        </fieldset>
        <button type="submit" class="primary">
          {t("lay")}
        </button>
      </form>
    </>
  );
}

function shapeName({ id, description }: Shape): string {
  const message = `shape-${id}`;
  return isMessage(message) ? t(message) : description;
}

/** What is possible is for the server to say. An emptied field means the usual size. */
function Sizes({ shape: { id, sizes, ends } }: { shape: Shape }) {
  const { builder } = useLayout();
  const choice = builder.choiceOf(id);
  const change = (changes: Partial<Choice>) => builder.choose({ ...builder.choiceOf(id), ...changes });
  const given: Record<string, unknown> = choice;
  const rank = (name: string) => (SIZES.includes(name) ? SIZES.indexOf(name) : SIZES.length);
  return (
    <>
      {Object.entries(sizes)
        .sort(([one], [other]) => rank(one) - rank(other))
        .map(([name, usual]) => (
          <NumberField
            key={name}
            label={fieldName(name)}
            unit={unitOf(name)}
            placeholder={formatNumber(usual / unitOf(name).worth, 2)}
            value={bound(name in given ? (given[name] as number | undefined) : usual, (size) =>
              change({ [name]: size }),
            )}
          />
        ))}
      {id === "path" && (
        <Button class="wide" onPress={() => showPanel(<PathEditor path={choice} onChange={change} />)}>
          {t("path-edit")}
        </Button>
      )}
      {ends.length > 1 && (
        <Select
          label={t("join-by")}
          value={bound(choice.entry ?? "A", (entry) => change({ entry }))}
          choices={ends.map((end, index) => [end, t("end-number", { number: index + 1 })])}
        />
      )}
    </>
  );
}
