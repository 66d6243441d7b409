// The panels of an operating session. Their code is fetched when they are first opened.

import type { ComponentChildren } from "preact";
import { lazy } from "../../ui/lazy";
import { openPanel, showPanel } from "../../ui/panels";

export const BOARD = { name: "session", passive: true };

export const BoardPanel = lazy(async () => (await import("./session/board")).Board);
export const HintPanel = lazy(async () => (await import("./session/hint")).Advice);
const ManifestPanel = lazy(async () => (await import("./session/manifest")).Manifest);
const ProposalPanel = lazy(async () => (await import("./setup/proposal")).ProposalReview);

export function showBoard(): void {
  showPanel(<BoardPanel />, BOARD);
}

/** It lies on the board, so going back leads there. */
export function showManifest(job: string): void {
  showBoard();
  openPanel(<ManifestPanel job={job} />, { passive: true });
}

/** It lies on the board too, where the session is started. `extra` offers something else to do with the file. */
export function showProposal(file?: File, extra?: ComponentChildren): void {
  showBoard();
  openPanel(<ProposalPanel file={file}>{extra}</ProposalPanel>);
}
