// Says when the railway on show is not running: the connection is down, or the layout is paused.

import { may } from "../protocol/roles";
import { t } from "../text/messages";
import { Button } from "../ui/buttons";
import { useLayout } from "./context";

export function Banner() {
  const { session, railway } = useLayout();
  const { is } = session.status.value;
  if (is === "live" && !railway.paused) return null;
  return (
    <div class={is === "lost" ? "note banner lost" : "note banner"} role="status">
      <p>{t(is === "live" ? "paused" : is === "connecting" ? "connecting" : "connection-lost")}</p>
      {is === "live" && may(railway.me, "dispatcher") && (
        <Button onPress={() => session.order({ type: "resume" })}>{t("resume")}</Button>
      )}
    </div>
  );
}
