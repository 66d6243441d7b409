// One train on the desk: where it is, its order, its routes and its schedule.

import { useLayoutEffect } from "preact/hooks";
import { robotOn } from "../../model/railway/crews";
import { drivesItself } from "../../model/railway/signalling";
import { hasEngine } from "../../model/railway/vehicles";
import { trainName } from "../../model/words/names";
import { blockageText } from "../../model/words/refusals";
import { stopName } from "../../model/words/schedules";
import { doingText } from "../../model/words/trains";
import type { AutopilotState, TrainState } from "../../protocol";
import { may } from "../../protocol/roles";
import { dotted, t } from "../../text/messages";
import { formatLength, formatSpeed } from "../../text/units";
import { Button } from "../../ui/buttons";
import { useEvery } from "../../ui/hooks";
import { Hint, Section } from "../../ui/lists";
import { openPanel, Panel, useClose } from "../../ui/panels";
import { useLayout } from "../context";
import { RouteList } from "../dispatch/route-list";
import { Schedule } from "../dispatch/schedule";
import { SpotChooser } from "../dispatch/spot-chooser";
import { LIVE_MS, whereIs } from "../dispatch/train-list";
import { openOrderForm } from "../orders/order-form";
import { OrderList } from "../orders/order-list";
import { useDesk } from "./context";

/** Closes the one that is open, with whatever has been opened from it. */
let closeOpen: (() => void) | undefined;

export function openTrainPanel(id: string): void {
  closeOpen?.();
  openPanel(<TrainPanel id={id} />, { passive: true });
}

export const hasTrainPanel = (): boolean => closeOpen !== undefined;

function TrainPanel({ id }: { id: string }) {
  const [layout, close] = [useLayout(), useClose()];
  const [{ railway }, train] = [layout, layout.railway.trains.get(id)];
  useEvery(LIVE_MS);
  useLayoutEffect(() => {
    closeOpen = close;
    return () => {
      if (closeOpen === close) closeOpen = undefined;
    };
  }, []);
  if (!train) {
    return (
      <Panel title={t("some-train")}>
        <Hint>{t("train-gone")}</Hint>
      </Panel>
    );
  }
  const length = train.vehicles.reduce((sum, { length }) => sum + length, 0);
  return (
    <Panel title={trainName(railway, train)}>
      <div>
        <p>{dotted(whereIs(layout, train), train.speed === 0 ? t("train-standing") : formatSpeed(train.speed))}</p>
        {hasEngine(train) && <p>{doingText(railway, train)}</p>}
        {train.blocked && <p class="warning">{blockageText(railway, train.blocked)}</p>}
        <Hint>{dotted(t("vehicles", { count: train.vehicles.length }), formatLength(length))}</Hint>
      </div>
      {hasEngine(train) && <Work train={train} />}
    </Panel>
  );
}

function Work({ train }: { train: TrainState }) {
  const [{ session, railway }, { routing }] = [useLayout(), useDesk()];
  const [order, dispatches] = [railway.signalling.orderFor(train.id), may(railway.me, "dispatcher")];
  const [{ id, autopilot }, isRobots] = [train, robotOn(railway, train)];
  return (
    <>
      <Section title={t("order")}>
        <OrderList orders={order ? [order] : []} />
        {dispatches && <Button onPress={() => openOrderForm(train)}>{t("order-give")}</Button>}
      </Section>
      {!isRobots && !drivesItself(train) && (
        <Section title={t("routes")}>
          <RouteList train={id} />
          {dispatches && (
            <SpotChooser
              label={t("route-to-spot")}
              choose={(spot) => routing.set({ train: id, to: { spot: spot.id } })}
            />
          )}
        </Section>
      )}
      {!isRobots && (
        <Section title={t("schedule")}>
          {autopilot ? <Stops autopilot={autopilot} /> : <Hint>{t("schedule-none")}</Hint>}
          {dispatches && (
            <div class="choices">
              <Button onPress={() => openPanel(<Schedule train={train} />, { passive: true })}>{t("schedule")}</Button>
              {autopilot?.status === "suspended" && (
                <Button onPress={() => session.order({ type: "resumeAutopilot", train: id })}>
                  {t("schedule-resume")}
                </Button>
              )}
            </div>
          )}
        </Section>
      )}
    </>
  );
}

function Stops({ autopilot: { stops, next, status } }: { autopilot: AutopilotState }) {
  const { railway } = useLayout();
  return (
    <ol class="stops">
      {stops.map((stop, index) => (
        <li key={index} aria-current={index === next && status !== "finished" ? "step" : undefined}>
          {dotted(stopName(railway, stop), stop.departure)}
        </li>
      ))}
    </ol>
  );
}
