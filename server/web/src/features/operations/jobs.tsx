// The switch list: what is to go where, and how the work is going.

import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Railway } from "../../model/railway/railway";
import { liveryOf } from "../../model/railway/vehicles";
import { vehicleName } from "../../model/words/names";
import type { Job, TrainState, VehicleState } from "../../protocol";
import { may } from "../../protocol/roles";
import { isSmallScreen, playful } from "../../settings/preferences";
import { dotted, t } from "../../text/messages";
import { formatDuration } from "../../text/units";
import { Button, IconButton } from "../../ui/buttons";
import { useEvery } from "../../ui/hooks";
import { Icon } from "../../ui/icon";
import { Hint, List, Swatch } from "../../ui/lists";
import { firstPanel, hasPanel, openPanel, Panel, showPanel } from "../../ui/panels";
import { useLayout } from "../context";
import { Dealer } from "./dealer";
import "./jobs.css";

const SHOWN_EVERY_MS = 250;
const CONFETTI_PIECES = 48;

export const JOBS = { name: "jobs", passive: true };

export function Jobs() {
  const { railway } = useLayout();
  const list = railway.switchList;
  const isWorked = Boolean(list?.moves) && !list?.finished;
  const deal = may(railway.me, isWorked ? "dispatcher" : "driver") && (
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
      {list && <List items={list.jobs}>{(job) => <JobLine key={job.vehicle} job={job} />}</List>}
    </Panel>
  );
}

/** The next job, for a member who is driving with the list closed. */
export function NextJob() {
  const { railway } = useLayout();
  const list = railway.switchList;
  if (!list || firstPanel.value === JOBS.name) return null;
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
  const moves = t("moves", { count: railway.switchList?.moves ?? 0 });
  return <strong class="figures">{dotted(moves, formatDuration(railway.stopwatch.seconds))}</strong>;
}

function JobLine({ job }: { job: Job }) {
  const { railway, stage } = useLayout();
  const [train, wagon] = findVehicle(railway, job.vehicle) ?? [];
  const show = () => stage.pointOut(train && stage.positionOfVehicle(train, job.vehicle), wagon && vehicleName(wagon));
  return (
    <li class={job.done ? "row done" : "row"}>
      {wagon && <Swatch colour={liveryOf(wagon)} />}
      <span class="about">{jobText(railway, job)}</span>
      <IconButton
        icon="search"
        label={t("show-where", { name: jobText(railway, job) })}
        caption={false}
        class="quiet"
        disabled={!train}
        onPress={show}
      />
      <span class="tick" role="img" aria-label={t(job.done ? "done" : "to-do")}>
        {job.done && "✓"}
      </span>
    </li>
  );
}

function findVehicle({ trains }: Railway, id: string): [TrainState, VehicleState] | undefined {
  for (const train of trains.values()) {
    const vehicle = train.vehicles.find((it) => it.id === id);
    if (vehicle) return [train, vehicle];
  }
  return undefined;
}

function jobText(railway: Railway, { vehicle, spot }: Job): string {
  const [, found] = findVehicle(railway, vehicle) ?? [];
  const [wagon, to] = [found ? vehicleName(found) : t("some-wagon"), railway.spots.get(spot ?? "")?.name];
  return to ? t("job-to", { wagon, spot: to }) : wagon;
}
