// How the last session went.

import { progressOf } from "../../../model/railway/manifest";
import { crewText, nameOfVehicle } from "../../../model/words/operations";
import type { Report, Session } from "../../../protocol";
import { dotted, t } from "../../../text/messages";
import { Button } from "../../../ui/buttons";
import { Folded, Hint, List, Row, Section } from "../../../ui/lists";
import { useLayout } from "../../context";
import { LookBackButton } from "../../look-back/look-back";
import { showVehicle } from "../actions";

export function SessionReport({ session, report }: { session: Session; report: Report }) {
  const layout = useLayout();
  const { railway } = layout;
  return (
    <Section title={t("report", { number: session.number })}>
      <p>
        <strong>{t("session-progress", { done: report.done, all: report.moves })}</strong>
        <br />
        {t("report-delivered", { count: report.delivered })}
      </p>
      <LookBackButton />
      {report.misplaced.length > 0 && (
        <Folded title={`${t("report-misplaced")} (${report.misplaced.length})`}>
          <Hint>{t("report-misplaced-help")}</Hint>
          <List items={report.misplaced}>
            {(id) => (
              <Row key={id} name={nameOfVehicle(railway, id)}>
                <Button onPress={() => showVehicle(layout, id)}>{t("show")}</Button>
              </Row>
            )}
          </List>
        </Folded>
      )}
      <Folded title={`${t("jobs")} (${session.jobs.length})`}>
        <List items={session.jobs}>
          {(job) => {
            const { done, all } = progressOf(job);
            return (
              <Row key={job.id} name={job.name} remark={dotted(crewText(railway, job), all > 0 && `${done}/${all}`)} />
            );
          }}
        </List>
      </Folded>
    </Section>
  );
}
