// What became of an uploaded plan, and the steps that are left before it can be driven.
// It speaks to the layout over REST, as a new layout's screen is only just opening behind it.

import { useSignal } from "@preact/signals";
import type { Api } from "../../api/client";
import { hasEngine } from "../../model/railway/vehicles";
import type { Command, Problem } from "../../protocol";
import { t } from "../../text/messages";
import { Button, OnceButton } from "../../ui/buttons";
import { useLoaded } from "../../ui/hooks";
import { Folded, Hint, Section } from "../../ui/lists";
import { Panel, useClose } from "../../ui/panels";
import { attempt } from "../../ui/toasts";
import { showBoard, showProposal } from "../operations/lazy-panels";
import { hasOverlaps, isOverlap, ProblemList } from "../problems";

const GROUPS = ["adjusted", "left_out", "other"] as const;

interface ReportProps {
  api: Api;
  warnings: Problem[];
  /** Whether crossings are lifted into bridges at once. */
  lifts: boolean;
}

export function ImportReport({ api, warnings, lifts }: ReportProps) {
  const close = useClose();
  const imported = warnings.filter(({ code }) => code === "imported");
  const [overlaps, isLifted] = [useSignal(warnings.filter(isOverlap)), useSignal(false)];
  const hasServices = useSignal(false);
  const command = (body: Command) => api.call("POST /layouts/{id}/commands", { body });
  const lift = async (lifted: boolean) => {
    await command({ type: lifted ? "bridgeCrossings" : "undo" });
    overlaps.value = (await api.call("GET /layouts/{id}/warnings")).filter(isOverlap);
    isLifted.value = lifted;
  };
  const [needsTrain] = useLoaded(async () => {
    // The layout is stored whatever comes of this, so the report is still due.
    if (lifts && imported.length > 0 && hasOverlaps(warnings)) await attempt(() => lift(true));
    const state = await api.call("GET /layouts/{id}/state").catch(() => undefined);
    hasServices.value = Boolean(state?.services?.length);
    return state !== undefined && !state.trains.some(hasEngine) && !warnings.some(({ code }) => code === "no_track");
  });
  const remarks = [
    ...warnings.filter((warning) => warning.code !== "imported" && !isOverlap(warning)),
    ...overlaps.value,
  ];
  const bridges = isLifted.value ? (overlaps.value.length > 0 ? "bridges-some" : "bridges-all") : "bridges-none";
  return (
    <Panel title={t("import-ready")}>
      {needsTrain !== undefined && (
        <div class="choices">
          {needsTrain && (
            <OnceButton class="primary" onPress={() => command({ type: "placeSuitableTrain" }).then(close)}>
              {t("import-add-train")}
            </OnceButton>
          )}
          {hasServices.value ? (
            <Button onPress={showBoard}>{t("session")}</Button>
          ) : (
            !warnings.some(({ code }) => code === "no_track") && (
              <Button onPress={() => showProposal()}>{t("setup-propose")}</Button>
            )
          )}
          <Button class={needsTrain ? "" : "primary"} onPress={close}>
            {t("import-carry-on")}
          </Button>
        </div>
      )}
      {imported.length > 0 && (
        <Section title={t("import-imported")}>
          <ProblemList problems={imported} />
        </Section>
      )}
      {needsTrain !== undefined && hasOverlaps(warnings) && (
        <div class="stack">
          <Hint>{t(bridges)}</Hint>
          <OnceButton onPress={() => lift(!isLifted.value)}>{t(isLifted.value ? "undo" : "bridges-lift")}</OnceButton>
        </div>
      )}
      {/* Nearly every real plan has some, and they are folded so as not to stand between a member and the trains. */}
      {GROUPS.map((group) => {
        const own = remarks.filter(({ code }) => (GROUPS.find((it) => it === code) ?? "other") === group);
        return (
          own.length > 0 && (
            <Folded key={group} title={`${t(`import-${group}`)} (${own.length})`}>
              <ProblemList problems={own} />
            </Folded>
          )
        );
      })}
    </Panel>
  );
}
