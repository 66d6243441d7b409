// Says what the tool in hand wants pointed at, and offers the way out.

import { type MessageId, t } from "../text/messages";
import { Button } from "../ui/buttons";
import { useUpdates } from "../ui/hooks";
import { useObjection, WaysPast } from "./build/advice";
import { useLayout } from "./context";

export function Prompt() {
  const [{ pointer }, objection] = [useLayout(), useObjection()];
  useUpdates(pointer);
  const { prompt, options = {}, repeats } = pointer.held ?? {};
  return (
    <div class="note prompt" role="status">
      <p class={objection ? "warning" : ""}>{objection ?? prompt}</p>
      <WaysPast />
      {Object.entries(options).map(([id, run]) => (
        <Button key={id} onPress={() => pointer.work(run)}>
          {t(id as MessageId)}
        </Button>
      ))}
      <Button onPress={() => pointer.hold(undefined)}>{t(repeats ? "done" : "cancel")}</Button>
    </div>
  );
}
