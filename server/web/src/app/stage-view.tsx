// The railway in 3D and as a map, with the few things that lie at its edges.

import { useCallback } from "preact/hooks";
import { useLayout } from "../features/context";
import { Countdown } from "../features/roads/race";
import { timeOfDay } from "../model/railway/fast-clock";
import { t } from "../text/messages";
import { formatNumber } from "../text/units";
import { IconButton } from "../ui/buttons";
import { useEvery } from "../ui/hooks";
import { Toasts } from "../ui/toasts";

const CLOCK_EVERY_MS = 200;

export function StageView({ hasToasts }: { hasToasts: boolean }) {
  const { stage } = useLayout();
  const view = stage.view.value;
  const adopt = useCallback((element: HTMLElement | null) => element?.append(...stage.elements), []);
  return (
    <div class="stage" data-view={view}>
      <div class="pictures" ref={adopt} />
      <div class="edges">
        <ClockFace />
        {stage.views.length > 1 && (
          <fieldset class="views segments" aria-label={t("view")}>
            {stage.views.map((name) => (
              <IconButton
                key={name}
                icon={name}
                label={t(`view-${name}`)}
                aria-pressed={name === view}
                onPress={() => stage.show(name)}
              />
            ))}
          </fieldset>
        )}
        <Countdown />
        <div class="messages">
          {stage.crowding.value && (
            <p class="toast" role="status">
              {t(stage.crowding.value)}
            </p>
          )}
          {hasToasts && <Toasts />}
        </div>
        {view === "map" && (
          <div class="zoom segments">
            <IconButton icon="plus" label={t("zoom-in")} caption={false} onPress={() => stage.map.zoom(1.6)} />
            <IconButton icon="minus" label={t("zoom-out")} caption={false} onPress={() => stage.map.zoom(1 / 1.6)} />
            <IconButton icon="fit" label={t("zoom-fit")} caption={false} onPress={() => stage.map.refit()} />
          </div>
        )}
      </div>
    </div>
  );
}

function ClockFace() {
  const { railway } = useLayout();
  useEvery(CLOCK_EVERY_MS);
  const { seconds, rate } = railway.signalling.clock;
  if (seconds === undefined) return null;
  return (
    <div class="fast-clock" role="timer" aria-label={t("fast-clock")}>
      <b>{timeOfDay(seconds)}</b>{" "}
      <small>{rate && !railway.paused ? `×${formatNumber(rate, 1)}` : t("clock-stopped")}</small>
    </div>
  );
}
