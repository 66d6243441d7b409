// The menu: whatever belongs to no one task.

import type { ComponentChildren } from "preact";
import { useLayout } from "../features/context";
import { openDesk } from "../features/desk-address";
import { LookBackButton } from "../features/look-back/look-back";
import { JOBS, Jobs } from "../features/operations/jobs";
import { BOARD, BoardPanel } from "../features/operations/lazy-panels";
import { may } from "../protocol/roles";
import type { MessageId } from "../text/messages";
import { t } from "../text/messages";
import { Button } from "../ui/buttons";
import { Section } from "../ui/lists";
import { Panel, showPanel } from "../ui/panels";
import { KeyHelp } from "./keys";
import {
  DevicesPanel,
  DispatchPanel,
  ExportPanel,
  HistoryPanel,
  InvitationsPanel,
  LayersPanel,
  MembersPanel,
  RoadsPanel,
  SavePointsPanel,
  ThisLayoutPanel,
  ThrottlesPanel,
  TurnoutsPanel,
} from "./lazy-panels";
import { Settings } from "./settings";

export const DISPATCH = { name: "dispatch", passive: true };

export function Menu() {
  const { session, railway } = useLayout();
  const { me } = railway;
  const [isMember, owns] = [session.signIn !== undefined, may(me, "owner")];
  const entry = (id: MessageId, panel: ComponentChildren, options?: typeof DISPATCH) => (
    <Button onPress={() => showPanel(panel, options)}>{t(id)}</Button>
  );
  return (
    <Panel title={t("menu")}>
      <Section title={t("menu-railway")}>
        <div class="menu-entries">
          <Button onPress={openDesk}>{t("desk")}</Button>
          {entry("session", <BoardPanel />, BOARD)}
          {entry("jobs", <Jobs />, JOBS)}
          {entry("turnouts", <TurnoutsPanel />)}
          {!may(me, "dispatcher") && entry("schedules", <DispatchPanel />, DISPATCH)}
          {entry("roads-and-cars", <RoadsPanel />)}
          {Boolean(railway.backdrop.layers?.length) && entry("layers", <LayersPanel />)}
        </div>
      </Section>
      <Section title={t("menu-club")}>
        <div class="menu-entries">
          {owns && entry("invite", <InvitationsPanel />)}
          {owns && entry("members", <MembersPanel />)}
          {isMember && entry("history", <HistoryPanel />)}
          <LookBackButton plain />
          {isMember && entry("save-points", <SavePointsPanel />)}
          {entry("export", <ExportPanel />)}
          {owns && entry("this-layout", <ThisLayoutPanel />)}
        </div>
      </Section>
      <Section title={t("menu-you")}>
        <div class="menu-entries">
          {entry("settings", <Settings />)}
          {isMember && entry("devices", <DevicesPanel />)}
          {may(me, "driver") && entry("throttles", <ThrottlesPanel />)}
          {entry("keys", <KeyHelp />)}
        </div>
      </Section>
    </Panel>
  );
}
