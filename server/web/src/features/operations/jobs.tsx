// The switch list: what is to go where, and how the work is going.

import { useEffect, useMemo, useRef } from "preact/hooks";
import { ownJob } from "../../model/railway/crews";
import { SWITCH_LIST_JOB } from "../../model/railway/operations";
import type { Railway } from "../../model/railway/railway";
import { nameOfVehicle, robotText } from "../../model/words/operations";
import type { Job, SwitchList } from "../../protocol";
import { may } from "../../protocol/roles";
import { isSmallScreen, playful } from "../../settings/preferences";
import { dotted, t } from "../../text/messages";
import { formatDuration } from "../../text/units";
import { Button, IconButton, OnceButton } from "../../ui/buttons";
import { useEvery } from "../../ui/hooks";
import { Icon } from "../../ui/icon";
import { Hint, List } from "../../ui/lists";
import { firstPanel, hasPanel, openPanel, Panel, showPanel } from "../../ui/panels";
import { useLayout } from "../context";
import { Dealer } from "./dealer";
import { HintPanel } from "./lazy-panels";
import { NotDealtList } from "./not-dealt";
import { WorkLine } from "./work-line";
import "./jobs.css";

const SHOWN_EVERY_MS = 250;
const CONFETTI_PIECES = 48;

export const JOBS = { name: "jobs", passive: true };

export function Jobs() {
  const { railway } = useLayout();
  const list = railway.switchList;
  const isOpen = !list || list.finished || (list.casual && !list.moves && !list.robot);
  const deal = may(railway.me, isOpen ? "driver" : "dispatcher") && (
    <IconButton
      icon="deal"
      label={t("jobs-deal")}
      caption={false}
      class="quiet"
      onPress={() => openPanel(<Dealer />)}
    />
  );
  return (
    <Panel title={t("jobs")} tools={deal} class="jobs">
      {list && <Score />}
      {list?.finished ? (
        <p class="finished" role="status">
          {t("jobs-finished")}
        </p>
      ) : (
        <Hint>{t(!list ? "jobs-none" : list.kind === "makeUp" ? "jobs-make-up" : "jobs-deliver")}</Hint>
      )}
      {list && (
        <List items={list.jobs}>
          {(job) => <WorkLine key={job.vehicle} vehicle={job.vehicle} text={jobText(railway, job)} done={job.done} />}
        </List>
      )}
      {list && !list.finished && <Help list={list} />}
      {may(railway.me, "dispatcher") && <NotDealtList items={list?.notDealt} />}
    </Panel>
  );
}

/** The next job, for a member who is driving with the list closed. */
export function NextJob() {
  const { railway } = useLayout();
  const list = railway.switchList;
  // A member who holds a job has its line instead.
  if (!list || firstPanel.value === JOBS.name || ownJob(railway)) return null;
  const next = list.jobs.find(({ done }) => !done);
  return (
    <Button class="note summary" onPress={() => showPanel(<Jobs />, JOBS)}>
      <Icon name="jobs" />
      <span class="cut-short">{next && !list.finished ? jobText(railway, next) : t("jobs-finished")}</span>
      <small>{`${list.jobs.filter(({ done }) => done).length}/${list.jobs.length}`}</small>
    </Button>
  );
}

/** Shows a new list where there is room, and celebrates a finished one. */
export function JobAnnouncer({ isDriving }: { isDriving: boolean }) {
  const { railway } = useLayout();
  const list = railway.switchList;
  const [wasWorked, isDone] = [useRef(false), Boolean(list?.finished)];
  useEffect(() => {
    wasWorked.current ||= list !== undefined && !isDone;
    if (list && !isDone && isDriving && !isSmallScreen.value && !hasPanel.value) showPanel(<Jobs />, JOBS);
  }, [list?.seed]);
  const pieces = useMemo(
    () =>
      Array.from({ length: CONFETTI_PIECES }, () => ({
        "--across": Math.random(),
        "--hue": Math.random(),
        "--late": Math.random(),
      })),
    [],
  );
  if (!isDone || !wasWorked.current || !playful.value) return null;
  return (
    <div class="confetti" aria-hidden="true">
      {pieces.map((style, index) => (
        <span key={index} style={style} />
      ))}
    </div>
  );
}

function Score() {
  const { railway } = useLayout();
  useEvery(SHOWN_EVERY_MS);
  const par = railway.switchList?.par;
  const moves = t("moves", { count: railway.switchList?.moves ?? 0 });
  return (
    <strong class="figures">
      {dotted(moves, formatDuration(railway.stopwatch.seconds), typeof par === "number" && t("jobs-par", { par }))}
    </strong>
  );
}

/** A hint, or a robot in the driver's place. */
function Help({ list }: { list: SwitchList }) {
  const { session, railway } = useLayout();
  if (list.robot) {
    return (
      <p role="status">
        {t("job-robot", { doing: robotText(railway, railway.operations.robots.get(SWITCH_LIST_JOB)) })}
      </p>
    );
  }
  return (
    <div class="choices">
      {may(railway.me, "driver") && (
        <IconButton icon="hint" label={t("hint")} onPress={() => openPanel(<HintPanel />, { passive: true })} />
      )}
      {may(railway.me, "dispatcher") && (
        <OnceButton onPress={() => session.order({ type: "workJobs" })}>{t("jobs-robot")}</OnceButton>
      )}
    </div>
  );
}

function jobText(railway: Railway, { vehicle, spot }: Job): string {
  const [wagon, to] = [nameOfVehicle(railway, vehicle), railway.spots.get(spot ?? "")?.name];
  return to ? t("job-to", { wagon, spot: to }) : wagon;
}
