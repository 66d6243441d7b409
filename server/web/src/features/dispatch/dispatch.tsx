// The dispatcher's panel: what each train is doing, the routes, and the ways to the other tools of the task.

import type { ComponentChildren } from "preact";
import { robotOn } from "../../model/railway/crews";
import { isStuck } from "../../model/railway/signalling";
import { trainColour } from "../../model/railway/vehicles";
import { trainName } from "../../model/words/names";
import type { Command } from "../../protocol";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { bound, Select } from "../../ui/fields";
import { useEvery } from "../../ui/hooks";
import type { IconName } from "../../ui/icon";
import { List, Row, Section } from "../../ui/lists";
import { openPanel, Panel } from "../../ui/panels";
import { useLayout } from "../context";
import { openDesk } from "../desk-address";
import { Spots } from "../operations/business/spots";
import { Board } from "../operations/session/board";
import { OrderList } from "../orders/order-list";
import { ClockPanel } from "./clock";
import { Remedies } from "./remedies";
import { Roster } from "./roster";
import { RouteList } from "./route-list";
import { Schedule } from "./schedule";
import { SpotChooser } from "./spot-chooser";
import { StopButtons } from "./stop-buttons";
import { routing, routingTo } from "./tools";
import { enginesOf, LIVE_MS, trainSummary } from "./train-list";
import { Trains } from "./trains";
import { Turnouts } from "./turnouts";
import "./dispatch.css";

const RULES = ["tell", "brake"] as const;

export function Dispatch() {
  const layout = useLayout();
  const { session, railway, pointer } = layout;
  const { signalling } = railway;
  const order = (command: Command) => session.order(command);
  useEvery(LIVE_MS);
  const dispatches = may(railway.me, "dispatcher");
  const tool = (
    name: "trains" | "turnouts" | "spots" | "roster" | "clock",
    icon: IconName,
    panel: ComponentChildren,
  ) => <IconButton icon={icon} label={t(name)} onPress={() => openPanel(panel)} />;
  return (
    <Panel title={t("task-dispatch")}>
      <Remedies />
      {dispatches && (
        <>
          <StopButtons />
          <div class="choices">
            <IconButton icon="schematic" label={t("desk")} caption={t("desk-short")} onPress={openDesk} />
            <IconButton icon="board" label={t("session")} onPress={() => openPanel(<Board />, { passive: true })} />
          </div>
          <div class="tiles">
            {tool("trains", "drive", <Trains />)}
            {tool("turnouts", "turnout", <Turnouts />)}
            {tool("spots", "platform", <Spots />)}
            {tool("roster", "jobs", <Roster />)}
            {tool("clock", "limit", <ClockPanel />)}
          </div>
        </>
      )}
      <Section title={t("schedules")}>
        <List items={enginesOf(railway)} none={t("no-trains")}>
          {(train) => (
            <Row
              key={train.id}
              name={trainName(railway, train)}
              remark={trainSummary(layout, train)}
              colour={trainColour(train)}
              alarming={isStuck(train)}
            >
              {dispatches && !robotOn(railway, train) && (
                <Button onPress={() => openPanel(<Schedule train={train} />, { passive: true })}>
                  {t("schedule")}
                </Button>
              )}
            </Row>
          )}
        </List>
      </Section>
      {signalling.orders.size > 0 && (
        <Section title={t("orders")}>
          <OrderList orders={[...signalling.orders.values()]} />
        </Section>
      )}
      <Section title={t("routes")}>
        <RouteList />
        {dispatches && (
          <div class="inline">
            <Button onPress={() => pointer.hold(routing(railway, order))}>{t("route-set")}</Button>
            <SpotChooser label={t("route-to-spot")} choose={(spot) => pointer.hold(routingTo(railway, order, spot))} />
          </div>
        )}
      </Section>
      {dispatches && (
        <Select
          label={t("signal-rule")}
          value={bound(signalling.rule, (rule) => order({ type: "setSignalRule", rule }))}
          choices={RULES.map((rule) => [rule, t(`signal-rule-${rule}`)])}
        />
      )}
    </Panel>
  );
}
