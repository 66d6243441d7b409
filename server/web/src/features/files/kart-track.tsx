// Turns SuperTuxKart's files, dropped or chosen, into a road on the layout that is on show.

import { useSignal } from "@preact/signals";
import { extentOf, isEmpty, union } from "../../geometry/extent";
import { groundLevel } from "../../geometry/track-places";
import { freeName, randomId } from "../../model/ids";
import type { Session } from "../../model/session/session";
import { roadName } from "../../model/words/names";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { FileButton } from "../../ui/buttons";
import { TextField, Toggle } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Hint, Row } from "../../ui/lists";
import { closePanels, firstPanel, Panel, showPanel } from "../../ui/panels";
import { toast } from "../../ui/toasts";
import { roadExtent } from "../../views/map/roads";
import { useLayout } from "../context";
import { markupOf } from "../markup";
import { showFaults } from "../problems";
import type { KartFiles } from "./kart-files";
import { base64Of, kartFilesAmong, offsetBeside } from "./kart-files";

/** As much as the server takes. */
const MOST_BYTES = 16 * 2 ** 20;
const PANEL = "kart-track";

/** The files that were given last. While their panel is open, the other file may follow by itself. */
let offered: KartFiles = {};

export function KartTrackButton({ label }: { label: string }) {
  const { session } = useLayout();
  const take = async (files: File[]) => {
    if (!(await offerKartTrack(files, session))) throw new Error(t("kart-wrong-file"));
  };
  return <FileButton label={label} onFiles={take} />;
}

/** Resolves to whether any of the files was SuperTuxKart's. */
export async function offerKartTrack(given: File[], session: Session | undefined): Promise<boolean> {
  const found = await kartFilesAmong(given);
  if (!found.quads && !found.graph) return false;
  if (!session) throw new Error(t("kart-needs-layout"));
  if (!may(session.railway.me, "builder")) throw new Error(t("kart-forbidden"));
  offered = { ...(firstPanel.value === PANEL ? offered : {}), ...found };
  showPanel(<KartTrack files={offered} />, { name: PANEL });
  return true;
}

function KartTrack({ files: { quads, graph } }: { files: KartFiles }) {
  return (
    <Panel title={t("kart-title")}>
      <ul class="list">
        <Row name="quads.xml" remark={quads?.name ?? t("kart-needs-quads")} />
        <Row name="graph.xml" remark={graph?.name ?? t("kart-no-graph")} />
      </ul>
      {!(quads && graph) && <KartTrackButton label={t("kart-choose", { file: quads ? "graph.xml" : "quads.xml" })} />}
      {quads && <KartForm quads={quads} graph={graph} />}
    </Panel>
  );
}

function KartForm({ quads, graph }: { quads: File; graph: File | undefined }) {
  const { api, railway } = useLayout();
  const { track, traffic } = railway;
  const built = union([extentOf(track ?? { edges: [] }), ...traffic.roads.map(roadExtent)]);
  const name = useSignal(freeName(t("kart-name"), new Set(traffic.roads.map(roadName))));
  const [beside, reverse] = [useSignal(true), useSignal(false)];
  const send = async () => {
    if (quads.size + (graph?.size ?? 0) > MOST_BYTES) throw new Error(t("refusal-too_large"));
    const [quadsXml, graphXml] = [await base64Of(quads), graph && (await base64Of(graph))];
    const offset = beside.value ? offsetBeside(await markupOf(quads), built, groundLevel(track)) : undefined;
    const body = { quadsXml, graphXml, offset, reverse: reverse.value, name: name.value.trim() || undefined };
    try {
      await api.call("PUT /layouts/{id}/roads/{objId}", { objId: randomId("road"), query: { base64: true }, body });
      closePanels();
      toast(t("kart-laid"));
    } catch (error) {
      showFaults(t("kart-refused"), error);
    }
  };
  return (
    <Form verb={t("import")} action={send}>
      <TextField label={t("field-name")} value={name} />
      <Toggle label={t(isEmpty(built) ? "kart-on-ground" : "kart-beside")} value={beside} />
      <Toggle label={t("kart-reverse")} value={reverse} />
      <Hint>{t("undo-takes-back")}</Hint>
    </Form>
  );
}
