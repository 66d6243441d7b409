// Chooses which of a plan's layers this screen shows.

import { useMemo } from "preact/hooks";
import type { MessageId } from "../../text/messages";
import { dotted, t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { bound, Toggle } from "../../ui/fields";
import { Hint } from "../../ui/lists";
import { Panel } from "../../ui/panels";
import { useLayout } from "../context";

export function Layers() {
  const { railway } = useLayout();
  const { layers = [], outlines = [], labels = [] } = railway.backdrop;
  const names = layers.map(({ name }) => name);
  const tallies = useMemo(() => {
    const pieces = [...new Map(railway.track?.edges.map((edge) => [edge.piece, edge])).values()];
    return [tally("pieces", pieces), tally("outlines", outlines), tally("labels", labels)];
  }, [railway.track, railway.backdrop]);
  return (
    <Panel title={t("layers")}>
      <Hint>{t("layers-help")}</Hint>
      <div class="choices">
        <Button onPress={() => railway.showLayers(names, true)}>{t("layers-show-all")}</Button>
        <Button onPress={() => railway.showLayers(names, false)}>{t("layers-hide-all")}</Button>
      </div>
      {names.map((layer) => (
        <div key={layer}>
          <Toggle
            label={layer}
            value={bound(railway.shows({ layer }), (shown) => railway.showLayers([layer], shown))}
          />
          <Hint>{dotted(...tallies.map((inWords) => inWords(layer)))}</Hint>
        </div>
      ))}
    </Panel>
  );
}

/** Gives what says how many of them a layer holds. */
function tally(noun: MessageId, parts: { layer?: string | null }[]) {
  const counts = new Map<unknown, number>();
  for (const { layer } of parts) counts.set(layer, (counts.get(layer) ?? 0) + 1);
  return (layer: string) => counts.has(layer) && t(noun, { count: counts.get(layer) ?? 0 });
}
