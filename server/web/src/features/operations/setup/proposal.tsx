// A proposal, made from the track plan or from a file: a dispatcher looks it over on the map, mends it and accepts it.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { Refusal } from "../../../api/client";
import { amended, NO_AMENDMENTS } from "../../../model/operations/amend";
import type { Problem, Proposal, Setup } from "../../../protocol";
import { dotted, t } from "../../../text/messages";
import { OnceButton } from "../../../ui/buttons";
import { useLoaded } from "../../../ui/hooks";
import { Folded, Hint } from "../../../ui/lists";
import { openPanel, Panel, useClose } from "../../../ui/panels";
import { toast } from "../../../ui/toasts";
import { useLayout } from "../../context";
import { ProblemList, showFaults } from "../../problems";
import { Proposed } from "./proposed";
import { Unmatched } from "./unmatched";

/** `children` are other things to do with the file. */
export function ProposalReview({ file, children }: { file?: File; children?: ComponentChildren }) {
  const { api, stage } = useLayout();
  const [answer, askAgain] = useLoaded(() =>
    (file ? api.call("POST /layouts/{id}/proposal", { body: file }) : api.call("GET /layouts/{id}/proposal")).catch(
      (error) => (error instanceof Refusal ? error : Promise.reject(error)),
    ),
  );
  useEffect(() => stage.show("map"), []);
  return (
    <Panel title={t("setup")}>
      {children}
      {!answer && <Hint>{t("setup-waiting")}</Hint>}
      {answer instanceof Refusal ? (
        <Refused refusal={answer} />
      ) : (
        answer && <Review proposal={answer} askAgain={askAgain} />
      )}
    </Panel>
  );
}

/** The server's own words have the file and the line. */
function Refused({ refusal: { problem, problems, passing, message } }: { refusal: Refusal }) {
  return (
    <>
      <p class="warning">{passing ? message : t("setup-refused")}</p>
      {!passing && <ProblemList problems={problems.length > 0 ? problems : [problem]} />}
    </>
  );
}

function Review({ proposal, askAgain }: { proposal: Proposal; askAgain(): Promise<void> }) {
  const { session, railway, api, pointer } = useLayout();
  const [amendments, close] = [useSignal(NO_AMENDMENTS), useClose()];
  const setup = useMemo(() => amended(proposal.setup, amendments.value), [proposal, amendments.value]);
  useEffect(() => pointer.show({ spots: setup.spots }), [setup]);
  const summary = summaryOf(setup);
  const canStart = !railway.operations.running && setup.services.length + railway.operations.services.size > 0;
  const accept = async (starts: boolean) => {
    const reply = await api
      .call("POST /layouts/{id}/setup", { body: setup })
      .catch((error) => showFaults(t("setup-refused"), error));
    if (!reply) return;
    toast(t(starts ? "setup-dealing" : "setup-done"));
    // The board would offer to start it again while it is being planned.
    if (starts) await session.order({ type: "startSession", robots: true });
    close();
    if (reply.warnings.length > 0) openPanel(<Remarks warnings={reply.warnings} />);
  };
  return (
    <>
      <p>{summary ? <strong>{summary}</strong> : t("setup-nothing")}</p>
      {summary && (
        <div class="choices">
          {canStart && (
            <OnceButton class="primary" onPress={() => accept(true)}>
              {t("setup-accept-start")}
            </OnceButton>
          )}
          <OnceButton class={canStart ? "" : "primary"} onPress={() => accept(false)}>
            {t("setup-accept")}
          </OnceButton>
        </div>
      )}
      {proposal.warnings.length > 0 && (
        <Folded title={`${t("import-other")} (${proposal.warnings.length})`}>
          <ProblemList problems={proposal.warnings} />
        </Folded>
      )}
      {proposal.unmatched.length > 0 && <Unmatched tracks={proposal.unmatched} askAgain={askAgain} />}
      <Proposed proposed={proposal.setup} kept={setup} amendments={amendments} />
    </>
  );
}

function summaryOf({ locations, spots, stock, trains, vehicles, services }: Required<Setup>): string {
  const counts = [
    ["count-locations", locations.length],
    ["count-spots", spots.length],
    ["count-services", services.length],
    ["count-types", stock.length],
    ["count-new-vehicles", trains.flatMap((train) => train.vehicles).length],
    ["count-changed-vehicles", vehicles.length],
  ] as const;
  return dotted(...counts.map(([id, count]) => count > 0 && t(id, { count })));
}

/** What did not go as proposed, such as cars that found no room. */
function Remarks({ warnings }: { warnings: Problem[] }) {
  return (
    <Panel title={t("import-other")}>
      <ProblemList problems={warnings} />
    </Panel>
  );
}
