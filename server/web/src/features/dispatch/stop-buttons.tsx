// The buttons that stop every train, and that pause the layout.

import { t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { useLayout } from "../context";

export function StopButtons() {
  const { session, railway } = useLayout();
  const pause = railway.paused ? "resume" : "pause";
  return (
    <div class="choices">
      <Button class="stop-all" onPress={() => session.order({ type: "stopAll" })}>
        {t("stop-all")}
      </Button>
      <Button onPress={() => session.order({ type: pause })}>{t(pause)}</Button>
    </div>
  );
}
