// The cab: everything for driving the picked train, within a thumb's reach. It folds to a strip.

import type { ComponentChildren } from "preact";
import { may } from "../../protocol/roles";
import { cabFolded } from "../../settings/preferences";
import { t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { useUpdates } from "../../ui/hooks";
import { useLayout } from "../context";
import { Consist } from "./consist";
import { Extras, Reverser, Speed, Throttle, TurnoutAhead } from "./instruments";
import { TrainPicker } from "./train-picker";
import { TrainStatus } from "./train-status";
import "./cab.css";

/** `squeezed` folds it whatever the member has chosen, while a panel or a prompt needs the room. */
export function Cab({ squeezed, tools }: { squeezed: boolean; tools: ComponentChildren }) {
  const { session, railway, controls } = useLayout();
  useUpdates(controls);
  const { train } = controls;
  const [drives, isFolded] = [may(railway.me, "driver"), squeezed || cabFolded.value];
  const stop = (
    <Button class="stop" onPress={() => controls.act("stop")}>
      {t("stop")}
    </Button>
  );
  return (
    <section class="desk cab" aria-label={t("cab")}>
      <div class="cab-parts">
        <div class="head">
          <TrainPicker />
          {train && <Speed speed={train.speed} />}
          {train && drives && isFolded && stop}
          {(!train || !isFolded) && tools}
          {train && !isFolded && may(railway.me, "dispatcher") && (
            <IconButton
              icon="stopAll"
              label={t("stop-all")}
              class="stop-all"
              onPress={() => session.order({ type: "stopAll" })}
            />
          )}
          {train && drives && !squeezed && (
            <IconButton
              icon={isFolded ? "unfold" : "fold"}
              label={t(isFolded ? "cab-unfold" : "cab-fold")}
              caption={false}
              class="quiet"
              onPress={() => (cabFolded.value = !isFolded)}
            />
          )}
        </div>
        {train && !squeezed && <TrainStatus train={train} />}
        {train && drives && !isFolded && (
          <>
            <Throttle train={train} />
            {stop}
            <Reverser />
            <TurnoutAhead />
            <Consist train={train} />
            <Extras train={train} />
          </>
        )}
      </div>
    </section>
  );
}
