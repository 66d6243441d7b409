// Copies of the whole layout: to make, to put back, and to save as files.

import { useSignal } from "@preact/signals";
import { historyText } from "../../model/words/history";
import { memberName } from "../../model/words/names";
import type { SavePoint } from "../../protocol";
import { may } from "../../protocol/roles";
import { dotted, t } from "../../text/messages";
import { formatBytes, formatMoment } from "../../text/units";
import { Button, IconButton } from "../../ui/buttons";
import { TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { useLoaded } from "../../ui/hooks";
import { List, Row } from "../../ui/lists";
import { closePanels, Panel } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { saveFile } from "../../ui/save-file";
import { toast } from "../../ui/toasts";
import { useLayout } from "../context";

export function SavePoints() {
  const [{ api, railway }, name] = [useLayout(), useSignal("")];
  const [points, reload] = useLoaded(() => api.call("GET /layouts/{id}/savepoints"));
  const save = async () => {
    await api.call("POST /layouts/{id}/savepoints", { body: { name: name.value } });
    name.value = "";
    await reload();
  };
  return (
    <Panel title={t("save-points")}>
      {may(railway.me, "dispatcher") && (
        <Form verb={t("save-now")} inline action={save}>
          <TextField label={t("field-name")} value={name} required />
        </Form>
      )}
      <List items={points}>{(point) => <SavePointRow key={point.id} point={point} reload={reload} />}</List>
    </Panel>
  );
}

function SavePointRow({ point, reload }: { point: SavePoint; reload(): Promise<void> }) {
  const { session, api, railway } = useLayout();
  const { id: savepoint, time, author, authorName, automatic, cause } = point;
  // The server's name for an automatic one is English, and has ids.
  const deed = historyText(railway, { type: cause ?? undefined });
  const name = automatic
    ? t("save-before", { name: memberName({ id: author ?? "", name: authorName }), deed })
    : point.name;
  const which = { name, time: formatMoment(time), size: sizeText(point) };
  const restore = async () => {
    await api.call("POST /layouts/{id}/savepoints/{savepoint}/restore", { savepoint });
    closePanels();
    toast(t("save-restored", { name }));
  };
  const remove = () => api.call("DELETE /layouts/{id}/savepoints/{savepoint}", { savepoint }).then(reload);
  const download = async () =>
    saveFile(
      await api.download("GET /layouts/{id}/savepoints/{savepoint}/document", { savepoint }),
      `${session.layout} ${name}.json`,
    );
  const owns = may(railway.me, "owner");
  return (
    <Row name={name} remark={dotted(which.time, automatic ? t("save-automatic") : authorName, which.size)}>
      {owns && (
        <Button onPress={() => confirmThen(t("restore"), t("save-restore-warning", which), restore)}>
          {t("restore")}
        </Button>
      )}
      <IconButton icon="download" label={t("download")} caption={false} onPress={download} />
      {owns && (
        <IconButton
          icon="bin"
          label={t("delete")}
          caption={false}
          onPress={() => confirmThen(t("delete"), t("save-delete-warning", which), remove)}
        />
      )}
    </Row>
  );
}

/** Track and trains are always counted, since it matters when there are none. */
function sizeText({ contents, bytes = 0 }: SavePoint): string {
  const kinds = ["pieces", "trains", "signals", "scenery", "roads", "cars"] as const;
  const counts = kinds.flatMap((kind, index) =>
    contents && (index < 2 || contents[kind])
      ? t(kind === "pieces" ? kind : `count-${kind}`, { count: contents[kind] })
      : [],
  );
  return [...counts, formatBytes(bytes)].join(", ");
}
