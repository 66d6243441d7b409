// The server's remarks on a file. They quote the file's own ids and lines, and are in English.

import { Refusal } from "../api/client";
import type { Problem } from "../protocol";
import { isMessage, t } from "../text/messages";
import { openPanel, Panel } from "../ui/panels";

export function ProblemList({ problems }: { problems: Problem[] }) {
  return (
    <ul class="problems" lang="en">
      {problems.map((problem, index) => (
        <li key={index}>{withPlace(problem)}</li>
      ))}
    </ul>
  );
}

function withPlace({ detail, line, path, objId }: Problem): string {
  const place = [line && t("file-line", { line: `${line}` }), path, objId && !detail.includes(objId) && objId]
    .filter(Boolean)
    .join(", ");
  return place ? `${detail} (${place})` : detail;
}

/** Shows a refusal that is about the file's content, and throws any other error on. */
export function showFaults(title: string, error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
  const { problem, problems } = error;
  if (problems.length === 0 && !problem.line && isMessage(`refusal-${problem.code}`)) throw error;
  openPanel(
    <Panel title={title}>
      <ProblemList problems={problems.length > 0 ? problems : [problem]} />
    </Panel>,
  );
}

export const isOverlap = ({ code }: Problem): boolean => code === "track_overlap";
export const hasOverlaps = (warnings: Problem[]): boolean => warnings.some(isOverlap);
