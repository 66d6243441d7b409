// The desk's schematic.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { dotted, t } from "../../text/messages";
import { Hint } from "../../ui/lists";
import { panelHasKeys } from "../../ui/panels";
import { useLayout } from "../context";
import { ChoiceBar } from "./choice-bar";
import { useDesk } from "./context";
import { useReservations, useSchematic } from "./fetching";
import { describeTarget } from "./target-words";

export function SchematicTab() {
  const [layout, { view, routing }] = [useLayout(), useDesk()];
  const [holder, notice] = [useRef<HTMLDivElement>(null), useSchematic()];
  useReservations();
  useLayoutEffect(() => (holder.current ? view.mount(holder.current) : undefined), []);
  useLayoutEffect(() => {
    // Escape otherwise closes the panel, which is to stay while there is a choice to drop.
    const dropChoice = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || !view.chosen.value || layout.pointer.held || panelHasKeys()) return;
      routing.choose(undefined);
      event.stopPropagation();
    };
    addEventListener("keydown", dropChoice, true);
    return () => removeEventListener("keydown", dropChoice, true);
  }, []);
  const onKeyDown = (event: KeyboardEvent) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && view.press(event.key)) event.preventDefault();
  };
  const cursor = view.cursor.value;
  // A moving train's words keep changing, and are to be read out only once.
  const spoken = useMemo(() => cursor && dotted(...describeTarget(layout, view.renderer, cursor)), [cursor]);
  return (
    <div class="schematic-tab">
      <div
        ref={holder}
        class="schematic"
        role="application"
        aria-label={t("schematic-keys")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move about in it
        tabIndex={0}
        onKeyDown={onKeyDown}
      />
      {notice && <Hint>{notice}</Hint>}
      <div class="spoken" aria-live="polite">
        {spoken}
      </div>
      <ChoiceBar />
    </div>
  );
}
