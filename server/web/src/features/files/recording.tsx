// A recording of the layout, which `highball-server replay` runs again.

import { t } from "../../text/messages";
import { formatBytes } from "../../text/units";
import { Button } from "../../ui/buttons";
import { useLoaded } from "../../ui/hooks";
import { Hint } from "../../ui/lists";
import { Panel } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { saveFile } from "../../ui/save-file";
import { useLayout } from "../context";

export function RecordingPanel() {
  const { session, api } = useLayout();
  const [recording, reload] = useLoaded(() => api.call("GET /layouts/{id}/recording"));
  const start = () =>
    confirmThen(t("record"), t("recording-warning"), () => api.call("POST /layouts/{id}/recording").then(reload));
  const download = async () =>
    saveFile(await api.download("GET /layouts/{id}/recording/file"), `${session.layout}.recording`);
  const isRunning = Boolean(recording) && !recording?.ended;
  const state = recording
    ? t(isRunning ? "recording-running" : "recording-ended", { size: formatBytes(recording.bytes) })
    : t("recording-none");
  return (
    <Panel title={t("recording")}>
      <Hint>{t("recording-help")}</Hint>
      {recording !== undefined && (
        <>
          <p>{state}</p>
          <div class="choices">
            <Button onPress={isRunning ? () => api.call("POST /layouts/{id}/recording/stop").then(reload) : start}>
              {t(isRunning ? "stop" : "record")}
            </Button>
            {recording && <Button onPress={download}>{t("download")}</Button>}
            {recording && (
              <Button onPress={() => api.call("DELETE /layouts/{id}/recording").then(reload)}>{t("delete")}</Button>
            )}
          </div>
        </>
      )}
    </Panel>
  );
}
