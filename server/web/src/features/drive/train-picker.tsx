// Chooses the train that the cab works.

import type { TargetedEvent } from "preact";
import { useMemo } from "preact/hooks";
import { robotOn } from "../../model/railway/crews";
import type { Railway } from "../../model/railway/railway";
import { drivesItself } from "../../model/railway/signalling";
import { hasEngine, trainColour } from "../../model/railway/vehicles";
import { driverName, trainName } from "../../model/words/names";
import type { TrainState } from "../../protocol";
import { may } from "../../protocol/roles";
import { dotted, t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { Hint } from "../../ui/lists";
import { useChangeCount, useLayout } from "../context";

/** It is rendered again for events and for another choice, but not for each frame, as the cab is. */
export function TrainPicker() {
  const { session, railway, controls } = useLayout();
  const changes = useChangeCount(
    "trainPlaced",
    "trainRemoved",
    "trainChanged",
    "coupled",
    "uncoupled",
    "cameAndWent",
    "driverChanged",
    "autopilotChanged",
    "robotChanged",
    "me",
  );
  const groups = useMemo(() => optionsOf(railway), [changes, t("trains")]);
  const { train } = controls;
  const needsEngine =
    session.area === null && may(railway.me, "dispatcher") && ![...railway.trains.values()].some(hasEngine);
  const pick = ({ currentTarget }: TargetedEvent<HTMLSelectElement>) => {
    controls.pick(currentTarget.value);
    // Its own keys are the throttle's too.
    currentTarget.blur();
  };
  return (
    <>
      {train ? (
        <select
          class="picker"
          aria-label={t("train")}
          value={train.id}
          style={{ "--train": trainColour(train) }}
          onChange={pick}
        >
          {groups}
        </select>
      ) : (
        <Hint>{t(session.area ? "no-trains-in-view" : "no-trains")}</Hint>
      )}
      {needsEngine && railway.track && (
        <Button class="primary" onPress={() => session.order({ type: "placeSuitableTrain" })}>
          {t("train-add")}
        </Button>
      )}
    </>
  );
}

function optionsOf(railway: Railway) {
  const driverOf = (train: TrainState) =>
    drivesItself(train) && !robotOn(railway, train)
      ? t("driver-short-robot")
      : train.driver === railway.me?.id
        ? t("you")
        : driverName(railway, train);
  return [true, false].map((isPowered) => {
    const trains = [...railway.trains.values()].filter((train) => hasEngine(train) === isPowered);
    return (
      trains.length > 0 && (
        <optgroup key={isPowered} label={t(isPowered ? "trains" : "wagons")}>
          {trains.map((train) => (
            <option key={train.id} value={train.id}>
              {dotted(trainName(railway, train), driverOf(train))}
            </option>
          ))}
        </optgroup>
      )
    );
  });
}
