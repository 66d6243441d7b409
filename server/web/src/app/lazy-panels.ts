// The panels that are not needed for driving. Their code is fetched when they are first opened.

import { lazy } from "../ui/lazy";

export const LayoutsPanel = lazy(async () => (await import("./layout-list")).LayoutsPanel);
export const DispatchPanel = lazy(async () => (await import("../features/dispatch/dispatch")).Dispatch);
export const TurnoutsPanel = lazy(async () => (await import("../features/dispatch/turnouts")).Turnouts);
export const RoadsPanel = lazy(async () => (await import("../features/roads/roads")).Roads);
export const InvitationsPanel = lazy(async () => (await import("../features/people/invitations")).Invitations);
export const MembersPanel = lazy(async () => (await import("../features/people/members")).Members);
export const DevicesPanel = lazy(async () => (await import("../features/people/devices")).Devices);
export const ThrottlesPanel = lazy(async () => (await import("../features/people/throttles")).Throttles);
export const HistoryPanel = lazy(async () => (await import("../features/people/history")).HistoryList);
export const LayersPanel = lazy(async () => (await import("../features/files/layers")).Layers);
export const SavePointsPanel = lazy(async () => (await import("../features/files/save-points")).SavePoints);
export const ExportPanel = lazy(async () => (await import("../features/files/export")).Export);
export const ThisLayoutPanel = lazy(async () => (await import("../features/files/this-layout")).ThisLayout);
