// The line under the railway during a session: the member's next piece of work, or the way to the job board.

import { isFree, ownJob } from "../../model/railway/crews";
import { nextCall, progressOf } from "../../model/railway/manifest";
import { lineText, locationName } from "../../model/words/operations";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { useWatched } from "../../ui/hooks";
import { Icon } from "../../ui/icon";
import { firstPanel } from "../../ui/panels";
import { useLayout } from "../context";
import { BOARD, showBoard, showManifest } from "./lazy-panels";

export function SessionNote() {
  const { railway, controls } = useLayout();
  useWatched(controls, () => controls.engine);
  const [{ running }, job] = [railway.operations, ownJob(railway, controls.train)];
  if (!running || firstPanel.value === BOARD.name) return null;
  const { done, all } = progressOf(...(job ? [job] : running.jobs));
  const call = job && nextCall(job);
  const [town, line] = [locationName(railway, call?.location), call?.lines[0] && lineText(railway, call.lines[0])];
  const next = !line || line.includes(town) ? line : `${town}: ${line}`;
  const free = may(railway.me, "driver") ? running.jobs.filter(isFree).length : 0;
  const board = free > 0 ? t("session-invites", { count: free }) : t("session-number", { number: running.number });
  return (
    <Button
      class={!job && free > 0 ? "note summary inviting" : "note summary"}
      onPress={() => (job ? showManifest(job.id) : showBoard())}
    >
      <Icon name="board" />
      <span class="two-lines">{job ? (next ?? job.name) : board}</span>
      <small>{`${done}/${all}`}</small>
    </Button>
  );
}
