// The bar under the schematic: what has been tapped, what can be done with it, and the zoom.

import { hasEngine } from "../../model/railway/vehicles";
import { turnoutName } from "../../model/words/names";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { useEvery, useWatched } from "../../ui/hooks";
import type { Target } from "../../views/schematic/targets";
import { useLayout } from "../context";
import { LIVE_MS } from "../dispatch/train-list";
import { openOrderForm } from "../orders/order-form";
import { Prompt } from "../prompt";
import { useDesk } from "./context";
import { describeTarget } from "./target-words";

const ZOOM_STEP = 1.6;

export function ChoiceBar() {
  const [{ railway, pointer }, { view, routing }] = [useLayout(), useDesk()];
  const isPointing = useWatched(pointer, () => pointer.held !== undefined);
  const [chosen, conflict] = [view.chosen.value, routing.conflict.value];
  const isGone = chosen?.kind === "train" && !railway.trains.has(chosen.id);
  return (
    <div class="choice-bar">
      {isPointing ? (
        <Prompt />
      ) : conflict ? (
        <div class="note prompt" role="alert">
          <p class="warning">{conflict.text}</p>
          <Button class="primary" onPress={() => routing.queue(conflict)}>
            {t("route-queue")}
          </Button>
          <Button onPress={() => routing.choose(undefined)}>{t("cancel")}</Button>
        </div>
      ) : chosen && !isGone ? (
        <Choice target={chosen} />
      ) : (
        <div class="note idle">
          <p class="hint">{t(may(railway.me, "dispatcher") ? "schematic-help" : "schematic-help-viewer")}</p>
        </div>
      )}
      <div class="zoom segments">
        <IconButton icon="plus" label={t("zoom-in")} caption={false} onPress={() => view.zoom(ZOOM_STEP)} />
        <IconButton icon="minus" label={t("zoom-out")} caption={false} onPress={() => view.zoom(1 / ZOOM_STEP)} />
        <IconButton icon="fit" label={t("zoom-fit")} caption={false} onPress={() => view.fit()} />
      </div>
    </div>
  );
}

function Choice({ target }: { target: Target }) {
  const [layout, { view, routing }] = [useLayout(), useDesk()];
  useEvery(LIVE_MS);
  const [name, state] = describeTarget(layout, view.renderer, target);
  return (
    <div class="note prompt">
      <span class="about">
        <strong class="two-lines" role="status">
          {routing.entrance ? t("schematic-exit", { start: name }) : name}
        </strong>
        <small class="two-lines">{state}</small>
      </span>
      <div class="actions">
        {target.kind === "train" && <TrainActions id={target.id} />}
        {target.kind === "turnout" && <TurnoutActions objId={target.id} />}
        <IconButton
          icon="close"
          label={t("cancel")}
          caption={false}
          class="quiet"
          onPress={() => routing.choose(undefined)}
        />
      </div>
    </div>
  );
}

function TrainActions({ id }: { id: string }) {
  const [{ railway }, { view, showTrain }] = [useLayout(), useDesk()];
  const [train, isFollowed] = [railway.trains.get(id), view.followed.value === id];
  const takesOrders = train && hasEngine(train) && may(railway.me, "dispatcher");
  return (
    <>
      {takesOrders && <Button onPress={() => openOrderForm(train)}>{t("order")}</Button>}
      <Button aria-pressed={isFollowed} onPress={() => view.follow(isFollowed ? undefined : id)}>
        {t("view-follow")}
      </Button>
      <Button onPress={() => showTrain(id)}>{t("train-details")}</Button>
    </>
  );
}

function TurnoutActions({ objId }: { objId: string }) {
  const { session, railway } = useLayout();
  const isLocked = railway.locked.has(objId);
  return (
    <>
      {may(railway.me, "driver") && (
        <Button class="primary" disabled={isLocked} onPress={() => session.throwSwitch(objId)}>
          {t("turnout-throw")}
        </Button>
      )}
      {may(railway.me, "dispatcher") && (
        <IconButton
          icon="lock"
          label={t("lock-it", { name: turnoutName(railway, objId) })}
          caption={false}
          aria-pressed={isLocked}
          onPress={() => session.order({ type: "lockSwitch", switch: objId, locked: !isLocked })}
        />
      )}
    </>
  );
}
