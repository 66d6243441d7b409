// The list of layouts, with the ways to add to it: an empty one, a plan, or a link.

import { knownLayouts } from "../network/admission";
import { administratorToken } from "../network/keyring";
import { type Go, parsePasted } from "../network/link";
import type { Session } from "../network/session";
import type { LayoutSummary } from "../protocol";
import { counted } from "../state/words";
import { clubsButton } from "./clubs";
import { form } from "./dialog";
import { box, el, field, fill } from "./dom";
import { mayCreateLayouts, newLayoutButtons } from "./new-layout";
import { attempt } from "./toasts";
import { mayUpload, uploadButton } from "./upload";

/** A bare token is tried on the `wanted` layout. */
export function layoutList(go: Go, wanted: string | undefined, session?: Session): HTMLElement {
  const list = el("nav", { className: "layouts", ariaLabel: "Layouts" });
  void attempt(async () => {
    const layouts = await knownLayouts();
    fill(list, ...layouts.map((layout) => entry(layout, layout.id === session?.layout, go)));
  });
  const pasted = el("input", { required: true, autocomplete: "off", autocapitalize: "none", spellcheck: false });
  const enter = form("Open", async () => go(parsePasted(pasted.value, wanted)), field("Link or token", pasted));
  enter.className = "inline";
  return box(
    "stack",
    list,
    mayCreateLayouts() && newLayoutButtons(go),
    mayUpload(session) && uploadButton(go, session),
    mayCreateLayouts() && clubsButton(administratorToken() !== undefined),
    enter,
  );
}

function entry(layout: LayoutSummary, current: boolean, go: Go): HTMLElement {
  const { id, name, pieces, trains, clients, asleep, fault } = layout;
  const facts = [
    counted(pieces, "piece"),
    counted(trains, "train"),
    clients > 0 && `${clients} here`,
    asleep && "asleep",
  ];
  const remark = fault?.detail ?? facts.filter(Boolean).join(" · ");
  const about = box("about", el("strong", {}, name ?? id), el("small", {}, remark));
  return el("button", { disabled: current, onclick: () => go({ layout: id }) }, about);
}
