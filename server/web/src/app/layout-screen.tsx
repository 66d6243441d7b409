// The screen of one layout. Its five parts are cells of one grid, so none can cover another: the bar, the stage, the
// notes under it, the desk of the member's task, and the open panel.

import { useLayoutEffect } from "preact/hooks";
import { Banner } from "../features/banner";
import { Advice } from "../features/build/advice";
import { useLayout } from "../features/context";
import { addressWithDesk, deskTab } from "../features/desk-address";
import { Cab } from "../features/drive/cab";
import { Lesson } from "../features/drive/lesson";
import { useDrops } from "../features/files/drops";
import { LookBack } from "../features/look-back/look-back";
import { JobAnnouncer, NextJob } from "../features/operations/jobs";
import { SessionNote } from "../features/operations/session-note";
import { CrewOrders } from "../features/orders/crew-orders";
import { Prompt } from "../features/prompt";
import { CarDesk } from "../features/roads/car-desk";
import { RaceSummary } from "../features/roads/race";
import { may } from "../protocol/roles";
import { cabFolded, isSmallScreen } from "../settings/preferences";
import { t } from "../text/messages";
import { IconButton } from "../ui/buttons";
import { useWatched } from "../ui/hooks";
import { lazy } from "../ui/lazy";
import { hasPanel, PanelDock, showPanel } from "../ui/panels";
import { RoadsPanel } from "./lazy-panels";
import { StageView } from "./stage-view";
import { TopBar } from "./top-bar";
import "./layout-screen.css";

const Desk = lazy(async () => (await import("../features/desk/desk")).Desk);
const Bench = lazy(async () => (await import("../features/build/bench")).Bench);
const ToyPad = lazy(async () => (await import("../features/build/toy/toy")).ToyPad);
const ToyShelf = lazy(async () => (await import("../features/build/toy/toy")).ToyShelf);

export function LayoutScreen() {
  const [{ session }, tab] = [useLayout(), deskTab.value];
  useLayoutEffect(() => history.replaceState(null, "", addressWithDesk(session.layout, tab)), [tab]);
  return tab ? <Desk tab={tab} /> : <RailwayScreen />;
}

function RailwayScreen() {
  const { session, railway, builder, pointer, carControls } = useLayout();
  useDrops(session);
  const mode = useWatched(builder, () => builder.mode);
  const isPointing = useWatched(pointer, () => pointer.held !== undefined) && mode !== "toy";
  const isInCar = useWatched(carControls, () => carControls.car !== undefined);
  const desk = mode === "drive" ? (isInCar ? "car" : "cab") : mode;
  // A phone has room for only one of the desk, a panel and a prompt.
  const isSqueezed = isSmallScreen.value && (hasPanel.value || isPointing);
  const showsPanel = hasPanel.value && !(isSmallScreen.value && isPointing);
  const hasRoads = railway.traffic.cars.size + railway.traffic.roads.length > 0;
  const roads = hasRoads && <IconButton icon="car" label={t("cars")} onPress={() => showPanel(<RoadsPanel />)} />;
  const isNarrowDesk = isSqueezed || (desk === "cab" && (cabFolded.value || !may(railway.me, "driver")));
  return (
    <main class="layout" data-desk={desk} data-strip={isNarrowDesk} data-panel={showsPanel}>
      {mode === "toy" ? <ToyShelf /> : <TopBar />}
      <StageView hasToasts={!showsPanel} />
      <div class="notes">
        <Banner />
        {mode === "drive" && <LookBack />}
        {desk === "cab" && <CrewOrders squeezed={isSqueezed} />}
        {isPointing ? <Prompt /> : mode === "build" && !isSqueezed && <Advice />}
        {mode === "drive" && !isSqueezed && (
          <>
            {desk === "cab" && !cabFolded.value && <Lesson />}
            <SessionNote />
            <NextJob />
            <RaceSummary />
          </>
        )}
      </div>
      {desk === "cab" && <Cab squeezed={isSqueezed} tools={roads} />}
      {desk === "car" && <CarDesk squeezed={isSqueezed} tools={roads} />}
      {desk === "build" && !isSqueezed && <Bench />}
      {desk === "toy" && !isSqueezed && <ToyPad />}
      <PanelDock />
      <JobAnnouncer isDriving={mode === "drive"} />
    </main>
  );
}
