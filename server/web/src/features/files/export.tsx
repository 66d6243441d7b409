// Saves the layout as a file, in any of the formats that the server writes.

import { useSignal } from "@preact/signals";
import type { Problem } from "../../protocol";
import { t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { TextField } from "../../ui/fields";
import { List, Row } from "../../ui/lists";
import { Panel } from "../../ui/panels";
import { saveFile } from "../../ui/save-file";
import { useLayout } from "../context";
import { ProblemList } from "../problems";

const FORMATS = ["json", "x3d", "svg", "xtc"] as const;
const COMMON_SCALES = ["Z", "N", "TT", "HO", "OO", "S", "O", "O(EU)", "O(Fine)", "G"];
/** A plan ends with its note, which is far shorter than this. */
const NOTE_BYTES = 8192;

/** What an XTrackCAD plan could not hold, as its note lists it. */
async function remarksIn(plan: Blob): Promise<Problem[]> {
  const note = /\nNOTE [^"\n]*"(.*)"\n/.exec(await plan.slice(-NOTE_BYTES).text())?.[1] ?? "";
  return note
    .replaceAll('""', '"')
    .split("\\n- ")
    .slice(1)
    .map((detail) => ({ code: "left_out", detail }));
}

export function Export() {
  const { session, api, railway } = useLayout();
  const [scale, remarks] = [useSignal(railway.backdrop.scale ?? "HO"), useSignal<Problem[]>([])];
  const save = async (format: (typeof FORMATS)[number]) => {
    const isToScale = format === "svg" || format === "xtc";
    const file = await api.download("GET /layouts/{id}/export", {
      query: { format, scale: (isToScale && scale.value.trim()) || undefined },
    });
    saveFile(file, `${session.layout}.${format}`);
    remarks.value = format === "xtc" ? await remarksIn(file) : [];
  };
  return (
    <Panel title={t("export")}>
      <List items={FORMATS}>
        {(format) => (
          <Row key={format} name={t(`export-${format}`)} remark={t(`export-${format}-use`)}>
            <IconButton
              icon="download"
              label={t("download-it", { name: t(`export-${format}`) })}
              caption={false}
              onPress={() => save(format)}
            />
          </Row>
        )}
      </List>
      <TextField label={t("export-scale")} value={scale} maxLength={20} list="scales" />
      <datalist id="scales">
        {COMMON_SCALES.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <div role="status">{remarks.value.length > 0 && <ProblemList problems={remarks.value} />}</div>
    </Panel>
  );
}
