// The panels of an operating session. Their code is fetched when they are first opened.

import { lazy } from "../../ui/lazy";

export const BOARD = { name: "session", passive: true };
export const MANIFEST = { name: "manifest", passive: true };

export const BoardPanel = lazy(async () => (await import("./session/board")).Board);
export const ManifestPanel = lazy(async () => (await import("./session/manifest")).Manifest);
export const HintPanel = lazy(async () => (await import("./session/hint")).Advice);
export const ProposalPanel = lazy(async () => (await import("./setup/proposal")).ProposalReview);
