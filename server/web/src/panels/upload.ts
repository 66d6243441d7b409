// Turns a plan, dropped or chosen, into a new layout, or puts it in the place of the one on show.

import { Api, Refusal, type Replacing } from "../network/api";
import { founderToken } from "../network/keyring";
import type { Go } from "../network/link";
import type { Session } from "../network/session";
import { may } from "../state/roles";
import { closeDialogs, form, openDialog, section } from "./dialog";
import { el, field, fileButton, hint, setText, toggle } from "./dom";
import { problemList, reportImport } from "./import-report";
import { offerKartTrack } from "./kart-track";
import { attempt, toast } from "./toasts";

const REFUSED = "This plan cannot be loaded";
const READABLE =
  "Highball reads XTrackCAD plans (.xtc, .xtce), SrrTrains modules (.x3d) and its own layout documents (.json).";
/** The server goes by content, but these closed formats cannot always be told by theirs. */
const UNSUPPORTED = new Map([
  ["any", "AnyRail"],
  ["scarm", "SCARM"],
]);

interface Upload {
  plan: File;
  /** Whether tracks that cross with no headroom become bridges. */
  lifts: boolean;
}

export function mayUpload(session?: Session): boolean {
  return founderToken() !== undefined || may(session?.railway.me, "owner");
}

export function acceptDrops(go: Go, signal: AbortSignal, session?: Session): void {
  const hover = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
  };
  const drop = (event: DragEvent) => {
    hover(event);
    void receive([...(event.dataTransfer?.files ?? [])], go, session);
  };
  addEventListener("dragover", hover, { signal });
  addEventListener("dragleave", hover, { signal });
  addEventListener("drop", drop, { signal });
}

export function uploadButton(go: Go, session?: Session): HTMLElement {
  return fileButton("Upload a plan, or drop its file here", (files) => receive(files, go, session));
}

/** A road's files add to the layout. Of any others, the first is taken for a plan. */
function receive(files: File[], go: Go, session: Session | undefined): Promise<void> {
  return attempt(async () => {
    if (files[0] && !(await offerKartTrack(files, session))) offer(files[0], go, session);
  });
}

function offer(plan: File, go: Go, session: Session | undefined): void {
  if (!mayUpload(session)) {
    toast("Only an owner, a club or the administrator can upload a plan", "refusal");
    return;
  }
  const token = founderToken();
  closeDialogs();
  const program = UNSUPPORTED.get(plan.name.toLowerCase().match(/\.(\w+)$/)?.[1] ?? "");
  if (program) {
    openDialog(REFUSED, el("p", {}, `${program} files are not supported.`), hint(READABLE));
    return;
  }
  // A layout document says what its heights are.
  const upload = { plan, lifts: !/\.json$/i.test(plan.name) };
  openDialog(
    plan.name,
    upload.lifts && liftingChoice(upload),
    token && creation(upload, new Api(token), go),
    session && may(session.railway.me, "owner") && replacement(upload, session),
  );
}

function liftingChoice(upload: Upload): HTMLElement {
  const choice = toggle("Lift crossings into bridges", upload.lifts, ({ checked }) => {
    upload.lifts = checked;
  });
  return el(
    "div",
    {},
    choice,
    hint("For tracks drawn through each other. If they stay level, trains take turns there."),
  );
}

function creation(upload: Upload, api: Api, go: Go): HTMLElement {
  const stem = upload.plan.name.replace(/\.\w+$/, "").toLowerCase();
  const value = stem.replace(/[^\w-]+/g, "-").slice(0, 64);
  const id = el("input", { value, required: true, pattern: "[\\w\\-]{1,64}", title: "Letters, digits, _ and -" });
  const create = () => send(api, id.value, upload, {}, () => go({ layout: id.value }));
  return section("As a new layout", form("Create layout", create, field("Short name, for its link", id)));
}

function replacement(upload: Upload, session: Session): HTMLElement {
  const kept =
    "Its members stay. A plan also keeps the roster, trains, names, spots and scenery that still fit; a layout document brings its own.";
  const consequence = hint(kept);
  let afresh = false;
  const choice = toggle("Start afresh", afresh, ({ checked }) => {
    afresh = checked;
    setText(consequence, afresh ? "Only its members stay." : kept);
  });
  const replace = () => send(session.api, session.layout, upload, { replace: true, afresh }, closeDialogs);
  const asking = form("Replace layout", replace, consequence, choice);
  asking.className = "drastic";
  return section(`In place of ${session.title}`, asking);
}

async function send(
  api: Api,
  layout: string,
  upload: Upload,
  replacing: Replacing,
  onSaved: () => void,
): Promise<void> {
  try {
    const { warnings } = await api.upload(layout, upload.plan, replacing);
    onSaved();
    await reportImport(api, layout, warnings, upload.lifts);
  } catch (error) {
    if (!(error instanceof Refusal) || error.problems.length === 0) throw error;
    openDialog(REFUSED, problemList(error.problems));
  }
}
