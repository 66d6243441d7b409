// The switch list: what is to go where, and how the work is going. It lies over the railway, to be read while driving.

import type { Session } from "../network/session";
import type { Job, JobKind, SwitchList } from "../protocol";
import { playful } from "../state/preferences";
import type { Railway } from "../state/railway";
import { may } from "../state/roles";
import { liveryOf } from "../state/vehicles";
import { counted, minutesAndSeconds } from "../state/words";
import { confirmThen, form, openDialog } from "./dialog";
import { box, button, el, field, fill, hint, iconButton, select, setText, swatch } from "./dom";

const KINDS = [
  ["deliver", "Deliver wagons to their spots"],
  ["makeUp", "Make up a train in order"],
] as const;
const CONFETTI = { pieces: 48, shownMs: 3500 };

/** The card, and the button that shows and hides it. */
export function jobs(session: Session): { card: HTMLElement; opener: HTMLElement } {
  const { railway, signal } = session;
  const [score, content] = [el("small"), box("content")];
  const deal = iconButton("deal", "Deal jobs", () => openDealer(session), "quiet bare");
  const header = el("header", {}, box("about", el("h2", {}, "Jobs"), score), deal);
  const card = el("aside", { className: "jobs panel", ariaLabel: "Jobs" }, header, content);
  const opener = iconButton("jobs", "Jobs", () => setOpen(Boolean(card.hidden)));
  let shown: SwitchList | undefined;

  function setOpen(open: boolean) {
    card.hidden = !open;
    opener.ariaExpanded = String(open);
  }

  function showScore() {
    const time = minutesAndSeconds(railway.stopwatch.seconds);
    setText(score, railway.switchList ? `${counted(railway.switchList.moves ?? 0, "move")} · ${time}` : "");
  }

  function show() {
    const list = railway.switchList;
    const working = Boolean(list?.moves) && !list?.finished;
    deal.hidden = !may(railway.me, working ? "dispatcher" : "driver");
    if (list)
      fill(
        content,
        lead(list),
        el(
          "ol",
          { className: list.kind === "makeUp" ? "in-order" : "" },
          ...list.jobs.map((job) => jobLine(railway, job)),
        ),
      );
    else fill(content, hint("There are no jobs."));
    showScore();
  }

  railway.subscribe(({ type }) => {
    if (!["jobsChanged", "me", "trainChanged", "cameAndWent"].includes(type)) return;
    const list = railway.switchList;
    const justFinished = type === "jobsChanged" && list?.finished && !shown?.finished;
    if (list && (list.seed !== shown?.seed || justFinished)) setOpen(true);
    if (justFinished && playful.on) throwConfetti();
    shown = list;
    show();
  });
  const timer = setInterval(showScore, 250);
  signal.addEventListener("abort", () => clearInterval(timer));
  setOpen(false);
  return { card, opener };
}

function lead({ kind, finished }: SwitchList): HTMLElement {
  if (finished) return el("p", { className: "finished", role: "status" }, "All done. Highball!");
  return hint(kind === "makeUp" ? "From the engine:" : "Leave each at its spot:");
}

function jobLine({ trains }: Railway, { vehicle, text, done }: Job): HTMLElement {
  const wagon = [...trains.values()].flatMap(({ vehicles }) => vehicles).find(({ id }) => id === vehicle);
  const tick = el("span", { className: "tick", role: "img", ariaLabel: done ? "Done" : "To do" }, done && "✓");
  const colour = wagon && swatch(liveryOf(wagon), wagon.number ?? "");
  return el("li", { className: done ? "done" : "" }, colour, el("span", { className: "text" }, text), tick);
}

function openDealer(session: Session): void {
  const { switchList: list, spots, me } = session.railway;
  const kind = select<JobKind>(KINDS, list?.kind ?? (spots.size > 0 ? "deliver" : "makeUp"));
  const count = el("input", { type: "number", min: "1", required: true, value: String(list?.jobs.length || 5) });
  const seed = el("input", { type: "number", min: "0", max: String(2 ** 32 - 1), placeholder: "Any" });
  const deal = async () => {
    const wanted = {
      kind: kind.value(),
      count: count.valueAsNumber,
      seed: seed.value ? seed.valueAsNumber : undefined,
    };
    if (await session.order({ type: "dealJobs", ...wanted })) dialog.close();
  };
  const clear = async () => (await session.order({ type: "clearJobs" })) && dialog.close();
  const askToClear = () => confirmThen("Clear", "The switch list goes, with its moves and time.", clear);
  const numbers = box("inline", field("Wagons", count), field("Seed", seed));
  const seedHint = "The same seed deals the same jobs while the wagons stand the same.";
  const about = hint(list ? `${seedHint} This list's is ${list.seed}.` : seedHint);
  const dialog = openDialog(
    "Deal jobs",
    form("Deal", deal, field("Kind", kind.element), numbers, about),
    list && may(me, "dispatcher") && button("Clear the list", askToClear, "quiet warning"),
  );
}

function throwConfetti(): void {
  const pieces = Array.from({ length: CONFETTI.pieces }, () => {
    const piece = el("span");
    for (const name of ["--across", "--hue", "--late"]) piece.style.setProperty(name, String(Math.random()));
    return piece;
  });
  const shower = document.body.appendChild(el("div", { className: "confetti", ariaHidden: "true" }, ...pieces));
  setTimeout(() => shower.remove(), CONFETTI.shownMs);
}
