// A recording of the layout, which `highball-server replay` runs again.

import type { Session } from "../network/session";
import { confirmThen, openDialog } from "./dialog";
import { box, button, el, fill, hint } from "./dom";
import { saveFile } from "./export";
import { attempt } from "./toasts";

const ON_STARTING = "Any earlier recording goes.";

export function openRecording({ api, layout }: Session): void {
  const state = el("div");
  const refresh = async () => {
    const recording = await api.recording(layout);
    const action = (label: string, act: () => Promise<unknown>) =>
      button(label, () => attempt(() => act().then(refresh)));
    const download = async () => saveFile(await api.recordingFile(layout), `${layout}.recording`);
    const runs = recording !== null && !recording.ended;
    const words = runs ? "Recording now." : `It ended because ${recording?.ended}.`;
    fill(
      state,
      el("p", {}, recording ? words : "There is no recording."),
      box(
        "inline",
        runs
          ? action("Stop", () => api.stopRecording(layout))
          : button("Record", () => confirmThen("Record", ON_STARTING, () => api.startRecording(layout).then(refresh))),
        recording !== null && action("Download", download),
        recording !== null && action("Delete", () => api.deleteRecording(layout)),
      ),
    );
  };
  const purpose = hint("It holds all that happens on the layout but chat, so that a fault can be shown again.");
  openDialog("Recording", purpose, state);
  void attempt(refresh);
}
