// The bar along the top: the layout's name, the views, and the ways to everything else.

import type { Workshop } from "../building/workshop";
import type { Go } from "../network/link";
import type { Stage, View } from "../stage";
import type { Controls } from "../state/controls";
import { may } from "../state/roles";
import type { Wheel } from "../state/wheel";
import { capitalized } from "../state/words";
import { openDialog } from "./dialog";
import { box, el, iconButton, setAttribute } from "./dom";
import { icon } from "./icons";
import { openInvitations } from "./invitations";
import { layoutList } from "./layouts";
import { openMenu } from "./menu";

export function topBar(
  workshop: Workshop,
  controls: Controls,
  wheel: Wheel,
  go: Go,
  openers: HTMLElement[],
): HTMLElement {
  const { session } = workshop;
  const title = el("h1", {}, session.title);
  const onclick = () => openDialog("Layouts", layoutList(go, undefined, session));
  const layouts = el("button", { className: "title panel", title: "Layouts", onclick }, icon("layouts"), title);
  const invite = iconButton("invite", "Invite", () => openInvitations(session));
  invite.hidden = true;
  const menu = iconButton("menu", "Menu", () => openMenu(workshop, controls, wheel, go));

  session.railway.subscribe(({ type }) => {
    if (type === "me") invite.hidden = !may(session.railway.me, "owner");
    if (type !== "track") return;
    title.textContent = session.title;
    document.title = `${session.title} · Highball`;
  });
  return el(
    "header",
    { className: "top" },
    box("home", layouts, ...modeButtons(workshop)),
    box("tools segments panel", ...openers, invite, menu),
  );
}

/** From the cab to the builder, and back. */
function modeButtons({ session: { railway }, builder }: Workshop): HTMLElement[] {
  const build = iconButton("build", "Build", () => builder.setMode("build"), "mode panel");
  const drive = iconButton("drive", "Drive", () => builder.setMode("drive"), "mode panel");
  const show = () => {
    const hadFocus = document.activeElement === build || document.activeElement === drive;
    build.hidden = builder.mode !== "drive" || !may(railway.me, "builder");
    drive.hidden = builder.mode === "drive";
    if (hadFocus) (drive.hidden ? build : drive).focus();
  };
  builder.onMode(show);
  railway.subscribe(({ type }) => type === "me" && show());
  show();
  return [build, drive];
}

export function viewChooser(stage: Stage): HTMLElement {
  const choice = (view: View) => iconButton(view, capitalized(view), () => stage.show(view));
  const buttons = new Map(stage.views.map((view) => [view, choice(view)]));
  stage.onView = () => {
    for (const [view, button] of buttons) setAttribute(button, "aria-pressed", view === stage.view);
  };
  stage.onView();
  const properties = { className: "views segments panel", role: "group", ariaLabel: "View", hidden: buttons.size < 2 };
  return el("div", properties, ...buttons.values());
}
