// The bar along the top: the layout's name, the member's tasks, and the ways to everything else.

import type { ComponentChildren } from "preact";
import { useLayout } from "../features/context";
import { openDesk } from "../features/desk-address";
import { JOBS, Jobs } from "../features/operations/jobs";
import { BOARD, BoardPanel } from "../features/operations/lazy-panels";
import { PeopleButton } from "../features/people/people";
import { Search } from "../features/search/search";
import { isStuck } from "../model/railway/signalling";
import { may } from "../protocol/roles";
import { t } from "../text/messages";
import { Button, IconButton } from "../ui/buttons";
import { useWatched } from "../ui/hooks";
import type { IconName } from "../ui/icon";
import { Icon } from "../ui/icon";
import { closePanels, firstPanel, showPanel, togglePanel } from "../ui/panels";
import { DispatchPanel, InvitationsPanel, LayoutsPanel } from "./lazy-panels";
import { DISPATCH, Menu } from "./menu";

export function TopBar() {
  const { session, railway } = useLayout();
  const opener = (
    icon: IconName,
    name: "search" | "session" | "jobs" | "invite" | "menu",
    panel: ComponentChildren,
    passive = false,
  ) => (
    <IconButton
      icon={icon}
      label={t(name)}
      class={name}
      aria-expanded={firstPanel.value === name}
      onPress={() => togglePanel(panel, { name, passive })}
    />
  );
  return (
    <header class="bar top-bar">
      <Button
        class="title quiet"
        title={t("layouts")}
        onPress={() => togglePanel(<LayoutsPanel />, { name: "layouts" })}
      >
        <Icon name="layouts" />
        <h1 class="cut-short">{session.title}</h1>
      </Button>
      {may(railway.me, "dispatcher") && <Tasks />}
      <div class="tools">
        <IconButton icon="schematic" label={t("desk")} caption={t("desk-short")} class="to-desk" onPress={openDesk} />
        {opener("search", "search", <Search />)}
        {railway.operations.services.size > 0
          ? opener("board", "session", <BoardPanel />, BOARD.passive)
          : opener("jobs", "jobs", <Jobs />, JOBS.passive)}
        <PeopleButton />
        {may(railway.me, "owner") && opener("invite", "invite", <InvitationsPanel />)}
        {opener("menu", "menu", <Menu />)}
      </div>
    </header>
  );
}

/** A dispatcher keeps the cab, and has their tools in a panel. */
function Tasks() {
  const { railway, builder, pointer } = useLayout();
  const isBuilding = useWatched(builder, () => builder.mode === "build");
  const present = isBuilding ? "build" : firstPanel.value === DISPATCH.name ? "dispatch" : "drive";
  const hasStuckTrain = [...railway.trains.values()].some(isStuck);
  const task = (name: typeof present, icon: IconName, kind = "") => {
    const begin = () => {
      closePanels();
      pointer.hold(undefined);
      builder.setMode(name === "build" ? "build" : "drive");
      if (name === "dispatch") showPanel(<DispatchPanel />, DISPATCH);
    };
    return (
      <IconButton icon={icon} label={t(`task-${name}`)} class={kind} aria-pressed={name === present} onPress={begin} />
    );
  };
  return (
    <fieldset class="tasks segments" aria-label={t("tasks")}>
      {task("drive", "drive")}
      {task("dispatch", "signal", hasStuckTrain ? "danger" : "")}
      {may(railway.me, "builder") && task("build", "build")}
    </fieldset>
  );
}
