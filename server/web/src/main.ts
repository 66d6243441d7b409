// Starts the page, and shows whichever screen a link leads to.

import "./styles/base.css";
import "./styles/dialogs.css";
import "./styles/layout.css";
import "./styles/cab.css";
import "./styles/shunting.css";
import "./styles/roads.css";
import "./styles/dispatch.css";
import "./styles/building.css";
import "./styles/toy.css";
import { layoutScreen } from "./layout-screen";
import { type Admission, admit } from "./network/admission";
import { addressOf, type Link, takeLink } from "./network/link";
import { closeDialogs } from "./panels/dialog";
import { box, fill, hint } from "./panels/dom";
import { entrance, invitation, lobby } from "./panels/entrance";
import { acceptDrops } from "./panels/upload";

const RETRY_MS = 2000;

const root = document.body.appendChild(box("screen"));
/** Aborting it ends all that the present screen has started. */
let stay = new AbortController();

function go(link: Link): void {
  // The entry that is being left may hold an invitation, which Back must not bring up again.
  history.replaceState(null, "");
  history.pushState(null, "", addressOf(link.layout));
  void follow(link);
}

async function follow(link: Link): Promise<void> {
  stay.abort();
  stay = new AbortController();
  const { signal } = stay;
  closeDialogs();
  document.title = "Highball";

  const admission = await admit(link).catch(() => undefined);
  if (signal.aborted) return;
  if (admission) {
    fill(root, screen(admission, link, signal));
  } else {
    fill(root, entrance("The server is not answering", hint("Trying again…")));
    setTimeout(() => signal.aborted || follow(link), RETRY_MS);
  }
}

function screen(admission: Admission, link: Link, signal: AbortSignal): HTMLElement {
  switch (admission.to) {
    case "lobby":
      acceptDrops(go, signal);
      return lobby(go, link.layout, admission.notice);
    case "invitation":
      return invitation(go, admission.secret, admission.preview);
    case "layout":
      history.replaceState(null, "", addressOf(admission.summary.id));
      return layoutScreen(admission.api, admission.summary, go, signal);
  }
}

addEventListener("hashchange", () => follow(takeLink()));
void follow(takeLink());
