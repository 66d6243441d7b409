// The dispatcher's desk: a screen of its own, with the schematic, the train graph and the timetable.

import { useEffect, useMemo } from "preact/hooks";
import { isSmallScreen } from "../../settings/preferences";
import { t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { useRender, useWatched } from "../../ui/hooks";
import { lazy } from "../../ui/lazy";
import { firstPanel, hasPanel, PanelDock, showPanel, togglePanel } from "../../ui/panels";
import { Toasts } from "../../ui/toasts";
import { SchematicView } from "../../views/schematic/schematic-view";
import type { Target } from "../../views/schematic/targets";
import { Banner } from "../banner";
import { ClockFace } from "../clock-face";
import { type OpenLayout, useLayout } from "../context";
import { addressWithDesk, DESK_TABS, type DeskTab, deskTab, leaveDesk } from "../desk-address";
import { Remedies } from "../dispatch/remedies";
import { LookBack, LookBackButton } from "../look-back/look-back";
import { PeopleButton } from "../people/people";
import { DeskContext, type OpenDesk } from "./context";
import { Routing } from "./routing";
import { SchematicTab } from "./schematic-tab";
import { TRAFFIC, Traffic } from "./traffic";
import { hasTrainPanel, openTrainPanel } from "./train-panel";
import "./desk.css";

const TrainGraph = lazy(async () => (await import("../graph/train-graph")).TrainGraph);
const Timetable = lazy(async () => (await import("../graph/timetable")).Timetable);

/** In pixels: from this width, there is room for the list of trains beside the schematic. */
const ROOMY = 1300;

export function Desk({ tab }: { tab: DeskTab }) {
  const layout = useLayout();
  const { builder, pointer } = layout;
  const desk = useMemo(() => joinParts(layout), []);
  const isPointing = useWatched(pointer, () => pointer.held !== undefined);
  useEffect(() => {
    builder.setMode("drive");
    pointer.hold(undefined);
    if (tab === "schematic" && innerWidth >= ROOMY) showPanel(<Traffic />, TRAFFIC);
  }, []);
  // What was chosen in the past must not become the entrance of a route in the present.
  useEffect(() => desk.routing.choose(undefined), [layout.past.value]);
  // A phone has no room for both a panel and something to point at.
  const showsPanel = hasPanel.value && !(isSmallScreen.value && isPointing);
  return (
    <DeskContext.Provider value={desk}>
      <main class="layout dispatch-desk" data-panel={showsPanel}>
        <DeskBar tab={tab} />
        <section class="sheet" aria-label={t(`desk-tab-${tab}`)}>
          {tab === "schematic" && <SchematicTab />}
          {tab === "graph" && <TrainGraph />}
          {tab === "timetable" && <Timetable />}
          {!showsPanel && <Toasts />}
        </section>
        <div class="notes">
          <Banner />
          <Remedies />
          <LookBack />
        </div>
        <PanelDock />
      </main>
    </DeskContext.Provider>
  );
}

function joinParts({ session, railway, pointer, stage }: OpenLayout): OpenDesk {
  const onTap = (target: Target | undefined) => {
    routing.tap(target);
    // A tap opens no panel of its own accord, which would hide the traffic or move the schematic before the next tap.
    if (target?.kind === "train" && view.chosen.value && hasTrainPanel()) openTrainPanel(target.id);
  };
  const view = new SchematicView({ railway, pointer, poses: () => stage.poses, onTap });
  const routing = new Routing(session, railway, view.chosen);
  const showTrain = (id: string) => {
    routing.choose({ kind: "train", id });
    view.lookAt({ kind: "train", id });
    openTrainPanel(id);
  };
  return { view, routing, showTrain };
}

function DeskBar({ tab }: { tab: DeskTab }) {
  const { session } = useLayout();
  const openWindow = () => open(addressWithDesk(session.layout, tab), "_blank", "popup,noopener,width=1280,height=800");
  return (
    <header class="bar top-bar">
      <IconButton icon="previous" label={t("desk-leave")} caption={false} class="quiet" onPress={leaveDesk} />
      <h1 class="cut-short">{session.title}</h1>
      <fieldset class="tasks segments" aria-label={t("desk")}>
        {DESK_TABS.map((name) => (
          <IconButton
            key={name}
            icon={name}
            label={t(`desk-tab-${name}`)}
            aria-pressed={name === tab}
            onPress={() => (deskTab.value = name)}
          />
        ))}
      </fieldset>
      <ClockFace />
      <div class="tools">
        <IconButton
          icon="drive"
          label={t("traffic")}
          aria-expanded={firstPanel.value === TRAFFIC.name}
          onPress={() => togglePanel(<Traffic />, TRAFFIC)}
        />
        <LookBackButton />
        <PeopleButton />
        <IconButton icon="window" label={t("desk-window")} caption={false} class="roomy" onPress={openWindow} />
        <FullScreenButton />
      </div>
    </header>
  );
}

/** An iPhone has no full screen for pages. */
function FullScreenButton() {
  const render = useRender();
  useEffect(() => {
    document.addEventListener("fullscreenchange", render);
    return () => document.removeEventListener("fullscreenchange", render);
  }, []);
  if (!document.fullscreenEnabled) return null;
  const isFull = document.fullscreenElement !== null;
  return (
    <IconButton
      icon="fullScreen"
      label={t("desk-full-screen")}
      caption={false}
      class="roomy"
      aria-expanded={isFull}
      onPress={() => (isFull ? document.exitFullscreen() : document.documentElement.requestFullscreen())}
    />
  );
}
