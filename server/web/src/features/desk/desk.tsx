// The dispatcher's desk: a screen of its own, with the schematic, the train graph and the timetable.

import { useEffect } from "preact/hooks";
import { t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { useRender } from "../../ui/hooks";
import { lazy } from "../../ui/lazy";
import { hasPanel, PanelDock } from "../../ui/panels";
import { Toasts } from "../../ui/toasts";
import { Banner } from "../banner";
import { ClockFace } from "../clock-face";
import { useLayout } from "../context";
import { LookBack } from "../look-back/look-back";
import { PeopleButton } from "../people/people";
import { addressWithDesk, DESK_TABS, type DeskTab, deskTab, leaveDesk } from "./address";
import "./desk.css";

const TrainGraph = lazy(async () => (await import("../graph/train-graph")).TrainGraph);
const Timetable = lazy(async () => (await import("../graph/timetable")).Timetable);

export function Desk({ tab }: { tab: DeskTab }) {
  const { builder, pointer } = useLayout();
  useEffect(() => {
    builder.setMode("drive");
    pointer.hold(undefined);
  }, []);
  return (
    <main class="layout dispatch-desk" data-panel={hasPanel.value}>
      <DeskBar tab={tab} />
      <section class="sheet" aria-label={t(`desk-tab-${tab}`)}>
        {tab === "graph" && <TrainGraph />}
        {tab === "timetable" && <Timetable />}
        {!hasPanel.value && <Toasts />}
      </section>
      <div class="notes">
        <Banner />
        <LookBack />
      </div>
      <PanelDock />
    </main>
  );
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
