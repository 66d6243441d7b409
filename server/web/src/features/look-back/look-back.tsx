// The ways into the past, and the place of its controls. Their code is fetched when it is first wanted.

import { t } from "../../text/messages";
import { Button, IconButton, useOnce } from "../../ui/buttons";
import { lazy } from "../../ui/lazy";
import { useLayout } from "../context";

const load = () => import("./controls");
const Controls = lazy(async () => (await load()).PlaybackControls);

export function LookBack() {
  const playback = useLayout().past.value;
  return playback ? <Controls playback={playback} /> : null;
}

/** A layout's past is for its members, so a visitor has none. */
export function LookBackButton({ plain = false, class: kind }: { plain?: boolean; class?: string }) {
  const layout = useLayout();
  const [isBusy, enter] = useOnce(async () => (await load()).lookBack(layout));
  if (layout.past.value || !layout.session.signIn) return null;
  const shared = { class: kind, "aria-disabled": isBusy, onPress: enter };
  if (plain) return <Button {...shared}>{t("look-back")}</Button>;
  return <IconButton icon="lookBack" label={t("look-back")} {...shared} />;
}
