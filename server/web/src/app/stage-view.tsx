// The railway in 3D and as a map, with the few things that lie at its edges.

import { useCallback } from "preact/hooks";
import { ClockFace } from "../features/clock-face";
import { useLayout } from "../features/context";
import { Countdown } from "../features/roads/race";
import { t } from "../text/messages";
import { IconButton } from "../ui/buttons";
import { Toasts } from "../ui/toasts";

export function StageView({ hasToasts }: { hasToasts: boolean }) {
  const { stage } = useLayout();
  stage.startScene();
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
