// A job's manifest: town by town, what to pick up and what to set out.

import { useEffect, useRef } from "preact/hooks";
import { isFree } from "../../../model/railway/crews";
import { timeOfDay } from "../../../model/railway/fast-clock";
import { type Call, callsOf, nextCall, progressOf } from "../../../model/railway/manifest";
import { findVehicle } from "../../../model/railway/vehicle-index";
import { crewText, lineRemark, lineText, locationName, nameOfVehicle } from "../../../model/words/operations";
import { positionOfSpot } from "../../../model/words/places";
import type { ServiceJob } from "../../../protocol";
import { may } from "../../../protocol/roles";
import { dotted, t } from "../../../text/messages";
import { Button, IconButton, OnceButton } from "../../../ui/buttons";
import { useWatched } from "../../../ui/hooks";
import { About, Hint, List } from "../../../ui/lists";
import { openPanel, Panel, useClose } from "../../../ui/panels";
import { useLayout } from "../../context";
import { goToEngine, takeJob } from "../actions";
import { WorkLine } from "../work-line";
import { Advice } from "./hint";
import { printManifests } from "./paperwork";
import "./session.css";

/** It always lies on the board. */
export function Manifest({ job: id }: { job: string }) {
  const [layout, close] = [useLayout(), useClose()];
  const { railway, controls } = layout;
  useWatched(controls, () => controls.engine);
  const job = railway.operations.running && railway.operations.job(id);
  const board = <IconButton icon="board" label={t("session-board")} onPress={close} />;
  if (!job) {
    return (
      <Panel title={t("manifest")}>
        <Hint>{t("notice-session-end")}</Hint>
        {board}
      </Panel>
    );
  }
  const [{ done, all }, calls, next] = [progressOf(job), callsOf(job), nextCall(job)?.lines[0]];
  const isOwn = job.member === railway.me?.id && job.status !== "done";
  const engine = nameOfVehicle(railway, job.engine);
  const isNext = ({ lines }: Call) => lines.some(({ move, kind }) => move === next?.move && kind === next.kind);
  const advise = () => openPanel(<Advice job={id} />, { passive: true });
  const print = () => printManifests(railway, [job]);
  return (
    <Panel title={job.name} tools={isOwn && <IconButton icon="hint" label={t("hint")} onPress={advise} />}>
      <div class="row">
        <About name={crewText(railway, job)} remark={dotted(engine, t("session-progress", { done, all }))} />
        {!isOwn && <JobButton job={job} />}
      </div>
      {isOwn && findVehicle(railway, job.engine)?.train !== controls.train && (
        <Button class="primary" onPress={() => goToEngine(layout, job.engine)}>
          {t("job-to-engine")}
        </Button>
      )}
      {job.status === "done" && all > 0 && <p class="finished">{t("jobs-finished")}</p>}
      {calls.map((call, index) => (
        <CallLines key={index} call={call} isNext={isNext(call)} />
      ))}
      <div class="choices">
        {board}
        <IconButton icon="print" label={t("print")} onPress={print} />
        {isOwn && <JobButton job={job} />}
      </div>
    </Panel>
  );
}

function CallLines({ call: { location, due, lines }, isNext }: { call: Call; isNext: boolean }) {
  const { railway, stage } = useLayout();
  const section = useRef<HTMLElement>(null);
  // On a long run, the towns that are done would fill a phone.
  useEffect(() => {
    if (isNext) section.current?.scrollIntoView({ block: "nearest" });
  }, [isNext]);
  const showSpot = (id: string) => {
    const spot = railway.spots.get(id);
    if (spot) stage.pointOut(positionOfSpot(railway, spot), spot.name);
  };
  return (
    <section ref={section} class="call" aria-current={isNext && "step"}>
      <h3>
        <bdi>{locationName(railway, location)}</bdi>
        {typeof due === "number" && <span>{t("manifest-departs", { time: timeOfDay(due) })}</span>}
      </h3>
      <List items={lines} none={t("manifest-no-work")}>
        {(line) => (
          <WorkLine
            key={`${line.kind} ${line.move.vehicle}`}
            vehicle={line.move.vehicle}
            text={lineText(railway, line)}
            remark={lineRemark(railway, line)}
            done={line.done}
            show={line.kind === "set-out" ? () => showSpot(line.move.to) : undefined}
          />
        )}
      </List>
    </section>
  );
}

/** Takes the job or gives it up, if the member may. */
export function JobButton({ job, onTaken }: { job: ServiceJob; onTaken?(): void }) {
  const layout = useLayout();
  const { me } = layout.railway;
  const { id, name, member } = job;
  if (job.status === "done" || !may(me, "driver")) return null;
  if (isFree(job)) {
    const take = async () => (await takeJob(layout, job)) && onTaken?.();
    return (
      <OnceButton class="primary" aria-label={t("job-take-it", { name })} onPress={take}>
        {t("take")}
      </OnceButton>
    );
  }
  if (member !== me?.id && !may(me, "dispatcher")) return null;
  const verb = member === me?.id ? "give-up" : "release";
  return (
    <OnceButton
      aria-label={t(`job-${verb}-it`, { name })}
      onPress={() => layout.session.order({ type: "releaseJob", job: id })}
    >
      {t(verb)}
    </OnceButton>
  );
}
