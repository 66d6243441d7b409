// The desk's list of all that is going on: trains, routes and orders. It says in words what the schematic shows.

import { isStuck } from "../../model/railway/signalling";
import { trainColour } from "../../model/railway/vehicles";
import { trainName } from "../../model/words/names";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { useEvery } from "../../ui/hooks";
import { About, List, Section, Swatch } from "../../ui/lists";
import { openPanel, Panel } from "../../ui/panels";
import { useLayout } from "../context";
import { RouteList } from "../dispatch/route-list";
import { StopButtons } from "../dispatch/stop-buttons";
import { enginesOf, LIVE_MS, trainSummary } from "../dispatch/train-list";
import { Turnouts } from "../dispatch/turnouts";
import { OrderList } from "../orders/order-list";
import { useDesk } from "./context";

export const TRAFFIC = { name: "traffic", passive: true };

export function Traffic() {
  const [layout, { showTrain }] = [useLayout(), useDesk()];
  const { railway } = layout;
  useEvery(LIVE_MS);
  return (
    <Panel title={t("traffic")}>
      {may(railway.me, "dispatcher") && <StopButtons />}
      <Section title={t("trains")}>
        <List items={enginesOf(railway)} none={t("no-trains")}>
          {(train) => (
            <li key={train.id}>
              <Button class={isStuck(train) ? "row alarming" : "row quiet"} onPress={() => showTrain(train.id)}>
                <Swatch colour={trainColour(train)} />
                <About name={trainName(railway, train)} remark={trainSummary(layout, train)} />
              </Button>
            </li>
          )}
        </List>
      </Section>
      <Section title={t("orders")}>
        <OrderList orders={[...railway.signalling.orders.values()]} />
      </Section>
      <Section title={t("routes")}>
        <RouteList />
      </Section>
      <IconButton icon="turnout" label={t("turnouts")} onPress={() => openPanel(<Turnouts />)} />
    </Panel>
  );
}
