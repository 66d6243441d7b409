// What a robot would do next in the member's place: the steps in words, and the first one's places on the railway.

import { useEffect } from "preact/hooks";
import { vectorOf } from "../../../geometry/vector";
import type { Pin } from "../../../model/pointer";
import { regroups } from "../../../model/railway/railway";
import { stateName, turnoutName } from "../../../model/words/names";
import { reasonText, stepText } from "../../../model/words/operations";
import type { HintStep } from "../../../protocol";
import { t } from "../../../text/messages";
import { Button, IconButton } from "../../../ui/buttons";
import { useLoaded } from "../../../ui/hooks";
import { Hint, Section } from "../../../ui/lists";
import { Panel } from "../../../ui/panels";
import { type OpenLayout, useLayout } from "../../context";
import "./session.css";

/** The marks outlast the panel, which a phone has to close for driving. */
const MARKED_MS = 120_000;

/** With no `job`, it is for the switch list. */
export function Advice({ job }: { job?: string }) {
  const layout = useLayout();
  const { api, railway, stage } = layout;
  const [hint, askAgain] = useLoaded(() =>
    job ? api.call("GET /layouts/{id}/session/jobs/{job}/hint", { job }) : api.call("GET /layouts/{id}/jobs/hint"),
  );
  const first = hint?.steps[0];
  useEffect(() => onOwnCoupling(layout, askAgain), []);
  useEffect(() => {
    if (first) markUntilDone(layout, first);
  }, [first]);
  const show = (step: HintStep) => stage.pointOut(pinsOf(step).at(-1)?.position);
  return (
    <Panel
      title={t("hint")}
      tools={<IconButton icon="turn" label={t("hint-again")} caption={false} class="quiet" onPress={askAgain} />}
    >
      {!hint && <Hint>{t("robot-planning")}</Hint>}
      {hint?.reason && <p class="warning">{reasonText(hint.reason)}</p>}
      {hint && !first && !hint.reason && <Hint>{t("hint-none")}</Hint>}
      {first && (
        <ol class="hint-steps">
          {hint.steps.map((step, index) => (
            <li key={index}>
              <div class="row work">
                <span class="about">
                  {stepText(railway, step)}
                  {step.points.length > 1 && <small>{t("hint-reversals", { count: step.points.length - 1 })}</small>}
                </span>
                <IconButton
                  icon="search"
                  label={t("show-where", { name: stepText(railway, step) })}
                  caption={false}
                  class="quiet"
                  onPress={() => show(step)}
                />
              </div>
              {step === first && <Turnouts step={step} />}
            </li>
          ))}
        </ol>
      )}
    </Panel>
  );
}

/** Those that stand wrong for the first trip. */
function Turnouts({ step }: { step: HintStep }) {
  const { session, railway } = useLayout();
  const wrong = Object.entries(step.switches).filter(([objId, state]) => railway.switches.get(objId) !== state);
  const set = async () => {
    for (const [objId, state] of wrong) if (!(await session.order({ type: "setSwitch", switch: objId, state }))) return;
  };
  if (wrong.length === 0) return null;
  return (
    <Section title={t("hint-turnouts")}>
      <ul>
        {wrong.map(([objId, state]) => (
          <li key={objId}>{`${turnoutName(railway, objId)}: ${stateName(railway, objId, state)}`}</li>
        ))}
      </ul>
      <Button onPress={set}>{t("hint-throw")}</Button>
    </Section>
  );
}

function pinsOf({ points }: HintStep): Pin[] {
  return points.map((point, index) => ({
    position: vectorOf(point),
    text: index < points.length - 1 ? t("hint-reverse", { number: index + 1 }) : t("hint-stop"),
  }));
}

/** Returns what ends the watching. */
function onOwnCoupling({ railway, controls }: OpenLayout, act: () => unknown): () => void {
  return railway.subscribe((change) => {
    const trains = [change.type === "uncoupled" && change.newTrain, "train" in change && change.train];
    if (regroups(change) && trains.includes(controls.train ?? "")) act();
  });
}

function markUntilDone(layout: OpenLayout, step: HintStep): void {
  const hide = layout.pointer.show({ pins: pinsOf(step) });
  const stopWatching = onOwnCoupling(layout, hide);
  setTimeout(() => {
    stopWatching();
    hide();
  }, MARKED_MS);
}
