// The job board: who works what, and how far they have got. A dispatcher starts and ends the session here.

import { ownJob } from "../../../model/railway/crews";
import { progressOf } from "../../../model/railway/manifest";
import { crewText, locationName } from "../../../model/words/operations";
import type { ServiceJob, Session } from "../../../protocol";
import { may } from "../../../protocol/roles";
import { t } from "../../../text/messages";
import { Button, IconButton, OnceButton } from "../../../ui/buttons";
import { bound, Toggle } from "../../../ui/fields";
import { About, Hint, List, Section } from "../../../ui/lists";
import { openPanel, Panel } from "../../../ui/panels";
import { confirmThen } from "../../../ui/questions";
import { useLayout } from "../../context";
import { LookBackButton } from "../../look-back/look-back";
import { BusinessTools } from "../business/tools";
import { NotDealtList } from "../not-dealt";
import { JobButton, Manifest } from "./manifest";
import { printManifests, printSwitchLists } from "./paperwork";
import { SessionReport } from "./report";
import "./session.css";

export function Board() {
  const { railway } = useLayout();
  const { session, running, services } = railway.operations;
  const dispatches = may(railway.me, "dispatcher");
  return (
    <Panel title={running ? t("session-number", { number: running.number }) : t("session")}>
      {running ? (
        <Jobs session={running} />
      ) : (
        <Hint>
          {t(!dispatches ? "session-none" : services.size > 0 ? "session-start-help" : "session-needs-setup")}
        </Hint>
      )}
      {!running && dispatches && services.size > 0 && <Start />}
      {session?.report && <SessionReport session={session} report={session.report} />}
      {session && dispatches && <NotDealtList items={session.notDealt} />}
      {running && <LookBackButton />}
      {running && <Printing session={running} />}
      <BusinessTools />
    </Panel>
  );
}

function Start() {
  const { session } = useLayout();
  const start = (robots: boolean) => session.order({ type: "startSession", robots });
  return (
    <div class="choices">
      <OnceButton class="primary" onPress={() => start(true)}>
        {t("session-start-robots")}
      </OnceButton>
      <OnceButton onPress={() => start(false)}>{t("session-start-alone")}</OnceButton>
    </div>
  );
}

function Jobs({ session: { jobs, robots, standby } }: { session: Session }) {
  const { session, railway } = useLayout();
  const [{ done, all }, own] = [progressOf(...jobs), ownJob(railway)];
  const isOver = jobs.every(({ status }) => status === "done");
  // Rows keep their places as jobs finish, or one would slide under a finger.
  const rank = (job: ServiceJob) => (job === own ? 0 : job.moves.length > 0 ? 1 : 2);
  const end = () => session.order({ type: "endSession" });
  return (
    <>
      <div class="inline level">
        <strong class={isOver ? "figures finished" : "figures"}>{t("session-progress", { done, all })}</strong>
        {may(railway.me, "dispatcher") && (
          <Button
            class={isOver ? "primary" : ""}
            onPress={isOver ? end : () => confirmThen(t("session-end"), t("session-end-warning"), end)}
          >
            {t("session-end")}
          </Button>
        )}
      </div>
      {may(railway.me, "dispatcher") ? (
        <Toggle label={t("session-robots")} value={bound(robots, (on) => session.order({ type: "setRobots", on }))} />
      ) : (
        may(railway.me, "driver") &&
        !own &&
        !isOver && <Hint>{t(robots ? "session-help-robots" : "session-help")}</Hint>
      )}
      {standby && <Hint>{t("session-standby")}</Hint>}
      <List items={jobs.toSorted((one, other) => rank(one) - rank(other))} label={t("jobs")}>
        {(job) => <JobCard key={job.id} job={job} />}
      </List>
    </>
  );
}

function JobCard({ job }: { job: ServiceJob }) {
  const { railway } = useLayout();
  const { done, all } = progressOf(job);
  const crew = crewText(railway, job);
  const isStuck = railway.operations.robots.get(job.id)?.activity === "stuck";
  const open = () => openPanel(<Manifest job={job.id} />, { passive: true });
  return (
    <li class={isStuck ? "row job alarming" : "row job"}>
      <About name={job.name} />
      <div class="actions">
        <IconButton icon="jobs" label={t("manifest-of", { name: job.name })} caption={false} onPress={open} />
        <JobButton job={job} onTaken={open} />
      </div>
      {/* It keeps to one line, so that the buttons below stay put as the robots work. */}
      <p class={isStuck ? "crew" : "crew cut-short"} title={crew}>
        {crew}
      </p>
      <div class="course">
        <small class="cut-short">{job.stops.map(({ location }) => locationName(railway, location)).join(" › ")}</small>
        {all > 0 && <progress value={done} max={all} aria-label={t("session-progress", { done, all })} />}
        {all > 0 && <small class="figures">{`${done}/${all}`}</small>}
      </div>
    </li>
  );
}

function Printing({ session }: { session: Session }) {
  const { railway } = useLayout();
  const worked = session.jobs.filter(({ moves }) => moves.length > 0);
  if (worked.length === 0) return null;
  return (
    <Section title={t("print")}>
      <div class="choices">
        <IconButton icon="print" label={t("print-manifests")} onPress={() => printManifests(railway, worked)} />
        <IconButton icon="print" label={t("print-switch-lists")} onPress={() => printSwitchLists(railway, session)} />
      </div>
    </Section>
  );
}
