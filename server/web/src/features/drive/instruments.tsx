// The cab's dials and handles. The cab renders them again whenever a control or the train has changed.

import { useSignal } from "@preact/signals";
import { hasEngine } from "../../model/railway/vehicles";
import { stateName, turnoutName } from "../../model/words/names";
import type { TrainState } from "../../protocol";
import { may } from "../../protocol/roles";
import { playful } from "../../settings/preferences";
import { t } from "../../text/messages";
import { formatLength, formatSpeed, speedFigure, speedUnit } from "../../text/units";
import { Button, IconButton } from "../../ui/buttons";
import { useUpdates } from "../../ui/hooks";
import { Icon } from "../../ui/icon";
import { showPanel } from "../../ui/panels";
import { useLayout } from "../context";
import { HandOver } from "./hand-over";

/** The handle's positions between closed and full. */
const NOTCHES = 100;

/** With no connection, the last speed is no longer true. */
export function Speed({ speed }: { speed: number }) {
  const { session, railway } = useLayout();
  const figure = session.status.value.is !== "live" ? "–" : railway.paused ? 0 : speedFigure(speed);
  return (
    <span class="speed">
      <b>{figure}</b> {speedUnit().sign}
    </span>
  );
}

export function Throttle({ train }: { train: TrainState }) {
  const { railway, controls } = useLayout();
  const notch = Math.round((controls.throttle / controls.range) * NOTCHES);
  return (
    <div class="throttle">
      <input
        type="range"
        max={NOTCHES}
        value={notch}
        aria-label={t("throttle")}
        aria-valuetext={formatSpeed(controls.throttle)}
        class={train.driver && train.driver !== railway.me?.id ? "taken" : ""}
        style={{ "--open": notch / NOTCHES }}
        onInput={({ currentTarget }) => controls.setThrottle((currentTarget.valueAsNumber / NOTCHES) * controls.range)}
      />
      <div class="scale" aria-hidden="true">
        <span>0</span>
        <span>{formatSpeed(controls.range)}</span>
      </div>
    </div>
  );
}

export function Reverser() {
  const { controls } = useLayout();
  return (
    <fieldset class="reverser segments" aria-label={t("direction")}>
      <Button aria-pressed={!controls.reversed} onPress={() => controls.setReversed(false)}>
        {t("forward")}
      </Button>
      <Button aria-pressed={controls.reversed} onPress={() => controls.setReversed(true)}>
        {t("reverse")}
      </Button>
    </fieldset>
  );
}

export function TurnoutAhead() {
  const { railway, lookout } = useLayout();
  useUpdates(lookout);
  const { next } = lookout;
  const isLocked = next !== undefined && railway.locked.has(next.switch);
  // The distance comes before a name, which may be too long to show whole.
  const where = next && { distance: formatLength(next.distance), turnout: turnoutName(railway, next.switch) };
  const state = next && stateName(railway, next.switch, railway.switches.get(next.switch) ?? 0);
  return (
    <Button class="ahead" title={t("key-throw")} disabled={!next || isLocked} onPress={() => lookout.throwNext()}>
      <Icon name="turnout" />
      <span class="about">
        <small class="cut-short">
          {where ? t(next.facing ? "ahead-facing" : "ahead-trailing", where) : t("ahead-none")}
        </small>
        {state && <strong class="cut-short">{t(isLocked ? "ahead-locked" : "ahead-throw", { state })}</strong>}
      </span>
    </Button>
  );
}

/** A narrow cab shows the second half only when it is asked to. */
export function Extras({ train }: { train: TrainState }) {
  const { railway, controls } = useLayout();
  const showsAll = useSignal(false);
  const isMine = train.driver === railway.me?.id;
  const mayGive = isMine || may(railway.me, "dispatcher");
  const verb = train.driver && !isMine && mayGive ? "take" : "give";
  const nudge = formatLength(controls.nudgeMetres, controls.shunting ? 2 : 0);
  const nudging = (id: "nudge-back" | "nudge-forward", caption: string) => ({ label: `${t(id)} ${caption}`, caption });
  return (
    <div class="extras">
      <div class="tiles">
        <IconButton
          icon="shunt"
          label={t("shunt")}
          title={t("shunt-help")}
          aria-pressed={controls.shunting}
          onPress={() => controls.setShunting(!controls.shunting)}
        />
        <IconButton icon="back" {...nudging("nudge-back", `−${nudge}`)} onPress={() => controls.nudge(-1)} />
        <IconButton icon="on" {...nudging("nudge-forward", `+${nudge}`)} onPress={() => controls.nudge(1)} />
        <IconButton icon="horn" label={t("horn")} onPress={() => controls.act("horn")} />
        <IconButton
          icon="more"
          label={t("more")}
          class="more"
          aria-expanded={showsAll.value}
          onPress={() => (showsAll.value = !showsAll.value)}
        />
      </div>
      <div class={showsAll.value ? "tiles" : "tiles optional"}>
        <IconButton
          icon="lights"
          label={t("lights")}
          aria-pressed={controls.hasLightsOn}
          disabled={!hasEngine(train)}
          onPress={() => controls.switchLights()}
        />
        {playful.value && <IconButton icon="jump" label={t("jump")} onPress={() => controls.act("jump")} />}
        <IconButton
          icon="handOver"
          label={t(`${verb}-train`)}
          caption={t(verb)}
          disabled={!mayGive}
          onPress={() => showPanel(<HandOver id={train.id} />)}
        />
        <IconButton
          icon="release"
          label={t("release")}
          title={t("release-help")}
          disabled={!train.driver || !mayGive}
          onPress={() => controls.act("release")}
        />
      </div>
    </div>
  );
}
