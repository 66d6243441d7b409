// Turns a plan, dropped or chosen, into a new layout, or puts it in the place of the one on show.

import { Api, Refusal } from "../network/api";
import { administratorToken } from "../network/keyring";
import type { Go } from "../network/link";
import type { Session } from "../network/session";
import type { Problem } from "../protocol";
import { may } from "../state/roles";
import { counted, problemInWords } from "../state/words";
import { closeDialogs, form, openDialog, section } from "./dialog";
import { button, el, field, hint, iconButton } from "./dom";
import { toast } from "./toasts";

export function mayUpload(session?: Session): boolean {
  return administratorToken() !== undefined || may(session?.railway.me, "owner");
}

export function acceptDrops(go: Go, signal: AbortSignal, session?: Session): void {
  const hover = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
  };
  const drop = (event: DragEvent) => {
    hover(event);
    const plan = event.dataTransfer?.files[0];
    if (plan) offer(plan, go, session);
  };
  addEventListener("dragover", hover, { signal });
  addEventListener("dragleave", hover, { signal });
  addEventListener("drop", drop, { signal });
}

export function uploadButton(go: Go, session?: Session): HTMLElement {
  const chooser = el("input", { type: "file" });
  chooser.onchange = () => {
    const plan = chooser.files?.[0];
    if (plan) offer(plan, go, session);
    chooser.value = "";
  };
  return iconButton("upload", "Upload a plan, or drop its file here", () => chooser.click(), "dropzone");
}

function offer(plan: File, go: Go, session: Session | undefined): void {
  if (!mayUpload(session)) {
    toast("Only an owner or the administrator can upload a plan", "refusal");
    return;
  }
  const token = administratorToken();
  closeDialogs();
  openDialog(
    plan.name,
    token && creation(plan, new Api(token), go),
    session && may(session.railway.me, "owner") && replacement(plan, session),
  );
}

function creation(plan: File, api: Api, go: Go): HTMLElement {
  const stem = plan.name.replace(/\.\w+$/, "").toLowerCase();
  const value = stem.replace(/[^\w-]+/g, "-").slice(0, 64);
  const id = el("input", { value, required: true, pattern: "[\\w\\-]{1,64}", title: "Letters, digits, _ and -" });
  const create = () => send(api, id.value, plan, false, () => go({ layout: id.value }));
  return section("As a new layout", form("Create layout", create, field("Short name, for its link", id)));
}

function replacement(plan: File, session: Session): HTMLElement {
  const replace = () => send(session.api, session.layout, plan, true, closeDialogs);
  const consequence = hint("Its track and trains are lost. Its members stay.");
  const asking = form("Replace layout", replace, consequence);
  asking.className = "drastic";
  return section(`In place of ${session.title}`, asking);
}

async function send(api: Api, layout: string, plan: File, replace: boolean, onSaved: () => void): Promise<void> {
  try {
    const { warnings } = await api.upload(layout, plan, replace);
    onSaved();
    if (warnings.length > 0) showWarnings(warnings);
  } catch (error) {
    if (!(error instanceof Refusal) || error.problems.length === 0) throw error;
    openDialog("This plan cannot be loaded", problemList(error.problems));
  }
}

/** Nearly every real plan has some, and they should not stand between a member and the trains. */
function showWarnings(warnings: Problem[]): void {
  const summary = el("summary", {}, `${counted(warnings.length, "remark")} on the plan`);
  const carryOn = button("Carry on", () => dialog.close(), "primary");
  const dialog = openDialog("The layout is ready", el("details", {}, summary, problemList(warnings)), carryOn);
  carryOn.focus();
}

function problemList(problems: Problem[]): HTMLElement {
  const lines = problems.map((problem) => el("li", {}, problemInWords(problem)));
  return el("ul", { className: "problems" }, ...lines);
}
