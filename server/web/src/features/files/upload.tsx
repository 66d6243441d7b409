// Turns a plan, dropped or chosen, into a new layout, or puts it in the place of the one on show.

import { useSignal } from "@preact/signals";
import { Api } from "../../api/client";
import { go } from "../../api/link";
import type { Session } from "../../model/session/session";
import type { Routes } from "../../protocol";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { Button, FileButton } from "../../ui/buttons";
import { IdField, Toggle } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Hint, Section } from "../../ui/lists";
import { closePanels, Panel, showPanel } from "../../ui/panels";
import { showProposal } from "../operations/lazy-panels";
import { type BusinessFile, businessFileAmong } from "../operations/setup/business-files";
import { operationsFilesIn } from "../operations/setup/folders";
import { showFaults } from "../problems";
import { ImportReport } from "./import-report";
import { offerKartTrack } from "./kart-track";
import { founderFor } from "./new-layout";

/** The server goes by content, but these closed formats cannot always be told by theirs. */
const UNSUPPORTED = new Map([
  ["any", "AnyRail"],
  ["scarm", "SCARM"],
]);

export function mayUpload(session: Session | undefined): boolean {
  return founderFor(session) !== undefined || may(session?.railway.me, "owner");
}

export function UploadButton({ session }: { session: Session | undefined }) {
  return <FileButton label={t("upload")} onFiles={(files) => receiveFiles(files, session)} />;
}

/** A road's files add to the layout, and so do those of a railway's business. Of any others, the first is taken for a plan. */
export async function receiveFiles(
  files: File[],
  session: Session | undefined,
  folders: FileSystemDirectoryEntry[] = [],
): Promise<void> {
  const [plan] = files;
  if (!plan || (await offerKartTrack(files, session))) return;
  const business = await businessFileAmong([...(await operationsFilesIn(folders)), ...files]);
  if (business) offerBusiness(business, session);
  else if (folders.length > 0) throw new Error(t("setup-wrong-folder"));
  else offerPlan(plan, session);
}

/** JMRI's whole set can also be drawn as a layout, which is all that it can be where there is no track. */
function offerBusiness({ file, isSet }: BusinessFile, session: Session | undefined): void {
  if (isSet && !session?.railway.track?.edges.length) {
    offerPlan(file, session);
    return;
  }
  if (!session) throw new Error(t("setup-needs-layout"));
  if (!may(session.railway.me, "dispatcher")) throw new Error(t("setup-forbidden"));
  const draw = <Button onPress={() => offerPlan(file, session)}>{t("setup-draw")}</Button>;
  showProposal(file, isSet && mayUpload(session) && draw);
}

function offerPlan(plan: File, session: Session | undefined): void {
  if (!mayUpload(session)) throw new Error(t("upload-forbidden"));
  showPanel(<Upload plan={plan} session={session} />);
}

function Upload({ plan, session }: { plan: File; session: Session | undefined }) {
  const [, stem = "", ending = ""] = plan.name.toLowerCase().match(/^(.*?)(?:\.(\w+))?$/s) ?? [];
  // A layout document says what its heights are.
  const lifts = useSignal(ending !== "json");
  const id = useSignal(stem.replace(/[^\w-]+/g, "-").slice(0, 64));
  const [afresh, keepName] = [useSignal(false), useSignal(true)];
  const [founder, program] = [founderFor(session), UNSUPPORTED.get(ending)];
  if (program) {
    return (
      <Panel title={t("upload-refused")}>
        <p>{t("upload-unsupported", { program })}</p>
        <Hint>{t("upload-readable")}</Hint>
      </Panel>
    );
  }

  const send = async (api: Api, query: Routes["PUT /layouts/{id}"]["input"]["query"]) => {
    try {
      const { warnings } = await api.call("PUT /layouts/{id}", { query, body: plan });
      closePanels();
      if (api !== session?.api) go({ layout: api.layout });
      if (warnings.length > 0) showPanel(<ImportReport api={api} warnings={warnings} lifts={lifts.value} />);
    } catch (error) {
      showFaults(t("upload-refused"), error);
    }
  };
  return (
    <Panel title={plan.name}>
      {ending !== "json" && (
        <div>
          <Toggle label={t("upload-lift")} value={lifts} />
          <Hint>{t("upload-lift-help")}</Hint>
        </div>
      )}
      {founder && (
        <Section title={t("upload-as-new")}>
          <Form verb={t("upload-create")} action={() => send(new Api(founder.token, id.value), {})}>
            <IdField label={t("upload-short-name")} value={id} />
          </Form>
        </Section>
      )}
      {session && may(session.railway.me, "owner") && (
        <Section title={t("upload-in-place", { name: session.title })}>
          <Form
            verb={t("upload-replace")}
            drastic
            action={() => send(session.api, { replace: true, afresh: afresh.value, keepName: keepName.value })}
          >
            <Hint>{t(afresh.value ? "upload-keeps-members" : "upload-keeps")}</Hint>
            <Toggle label={t("upload-afresh")} value={afresh} />
            {session.summary.value.name && <Toggle label={t("upload-keep-name")} value={keepName} />}
          </Form>
        </Section>
      )}
    </Panel>
  );
}
