// Under the railway, while building: why the ghost is red and the ways past, or else what to do next.

import { explainRefusal } from "../../model/words/refusals";
import { t } from "../../text/messages";
import { DEGREES } from "../../text/units";
import { Button, IconButton } from "../../ui/buttons";
import { bound, NumberField } from "../../ui/fields";
import { useUpdates } from "../../ui/hooks";
import { useLayout } from "../context";
import "./advice.css";

const TURN = Math.PI / 6;

/** Why the edit on show would be refused. */
export function useObjection(): string | undefined {
  const { railway, ghost } = useLayout();
  useUpdates(ghost);
  const { edit, problem } = ghost.shown ?? {};
  return edit && problem ? explainRefusal(railway, edit, problem).text : undefined;
}

/** It is always there, so that the railway does not move under the pointer when its words change. */
export function Advice() {
  const [{ builder }, objection] = [useLayout(), useObjection()];
  useUpdates(builder);
  const { site } = builder;
  const turnTo = (heading = 0) => site && "position" in site && builder.moveTo({ ...site, heading });
  const usual = t(!site ? "advice-no-site" : "position" in site ? "advice-new-track" : "advice-lay");
  return (
    <div class="note advice" role="status">
      <p class={objection ? "warning" : ""}>{objection ?? usual}</p>
      <WaysPast />
      {site && "position" in site && (
        <>
          <NumberField
            label={t("field-heading")}
            unit={DEGREES}
            value={bound<number | undefined>(site.heading, (heading) => heading !== undefined && turnTo(heading))}
          />
          <IconButton
            icon="turn"
            label={t("build-turn")}
            caption={false}
            onPress={() => turnTo((site.heading + TURN) % (2 * Math.PI))}
          />
        </>
      )}
    </div>
  );
}

/** Where new track would run into other track. */
export function WaysPast() {
  const { builder, ghost, pointer } = useLayout();
  useUpdates(ghost);
  return (
    <>
      {ghost.shown?.ways.map(({ meeting, edit }) => (
        <Button key={meeting} onPress={() => pointer.work(() => builder.edit(edit))}>
          {t(meeting === "bridge" ? "bridge" : "shape-crossing")}
        </Button>
      ))}
    </>
  );
}
