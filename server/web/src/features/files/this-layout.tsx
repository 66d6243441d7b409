// What an owner does to the layout as a whole.

import { useSignal } from "@preact/signals";
import { go } from "../../api/link";
import { t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { openPanel, Panel } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { toast } from "../../ui/toasts";
import { useLayout } from "../context";
import { RecordingPanel } from "./recording";
import { UploadButton } from "./upload";

export function ThisLayout() {
  const { session, api } = useLayout();
  const name = useSignal(session.title);
  const rename = async () =>
    (await session.order({ type: "renameLayout", name: name.value.trim() })) && toast(t("layout-renamed"));
  const remove = () => api.call("DELETE /layouts/{id}").then(() => go({}));
  return (
    <Panel title={t("this-layout")}>
      <Form verb={t("rename")} inline action={rename}>
        <TextField label={t("field-name")} value={name} required />
      </Form>
      <UploadButton session={session} />
      <Button onPress={() => openPanel(<RecordingPanel />)}>{t("recording")}</Button>
      <Button
        class="quiet warning"
        onPress={() => confirmThen(t("delete"), t("layout-delete-warning", { name: session.title }), remove)}
      >
        {t("layout-delete")}
      </Button>
    </Panel>
  );
}
