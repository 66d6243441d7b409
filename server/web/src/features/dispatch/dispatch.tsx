// The dispatcher's panel: what each train is doing, the routes, and the ways to the other tools of the task.

import type { ComponentChildren } from "preact";
import { robotOn } from "../../model/railway/crews";
import type { Railway } from "../../model/railway/railway";
import { isDeadlocked } from "../../model/railway/signalling";
import { hasEngine, trainColour } from "../../model/railway/vehicles";
import { trainName } from "../../model/words/names";
import { robotText } from "../../model/words/operations";
import { progressText, routeName, routeText } from "../../model/words/schedules";
import type { Command, TrainState } from "../../protocol";
import { may } from "../../protocol/roles";
import { dotted, t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { bound, Select } from "../../ui/fields";
import type { IconName } from "../../ui/icon";
import { List, Row, Section } from "../../ui/lists";
import { openPanel, Panel } from "../../ui/panels";
import { useLayout } from "../context";
import { openDesk } from "../desk/address";
import { Spots } from "../operations/business/spots";
import { Board } from "../operations/session/board";
import { ClockPanel } from "./clock";
import { Roster } from "./roster";
import { Schedule } from "./schedule";
import { SpotChooser } from "./spot-chooser";
import { routing, routingTo } from "./tools";
import { Trains } from "./trains";
import { Turnouts } from "./turnouts";
import "./dispatch.css";

const RULES = ["tell", "brake"] as const;

export function Dispatch() {
  const { session, railway, pointer } = useLayout();
  const { signalling, paused } = railway;
  const order = (command: Command) => session.order(command);
  const engines = [...railway.trains.values()].filter(hasEngine);
  engines.sort((one, other) => Number(isDeadlocked(other)) - Number(isDeadlocked(one)));
  const dispatches = may(railway.me, "dispatcher");
  const tool = (
    name: "trains" | "turnouts" | "spots" | "roster" | "clock",
    icon: IconName,
    panel: ComponentChildren,
  ) => <IconButton icon={icon} label={t(name)} onPress={() => openPanel(panel)} />;
  return (
    <Panel title={t("task-dispatch")}>
      {dispatches && (
        <>
          <div class="choices">
            <Button class="stop-all" onPress={() => order({ type: "stopAll" })}>
              {t("stop-all")}
            </Button>
            <Button onPress={() => order({ type: paused ? "resume" : "pause" })}>
              {t(paused ? "resume" : "pause")}
            </Button>
          </div>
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
        <List items={engines} none={t("no-trains")}>
          {(train) => (
            <Row
              key={train.id}
              name={trainName(railway, train)}
              remark={doing(railway, train)}
              colour={trainColour(train)}
              alarming={isDeadlocked(train)}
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
      <Section title={t("routes")}>
        <List items={[...signalling.routes.values()]}>
          {(route) => (
            <Row key={route.id} name={routeName(railway, route)} remark={routeText(railway, route)}>
              {dispatches && (
                <Button onPress={() => order({ type: "cancelRoute", route: route.id })}>{t("route-cancel")}</Button>
              )}
            </Row>
          )}
        </List>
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

function doing(railway: Railway, train: TrainState): string {
  const [{ autopilot, driverName }, crew] = [train, robotOn(railway, train)];
  if (crew) return t("job-robot", { doing: robotText(railway, crew.robot) });
  const text = dotted(
    driverName && t("driver-other", { name: driverName }),
    autopilot && progressText(railway, autopilot),
  );
  return text || t("schedule-none");
}
