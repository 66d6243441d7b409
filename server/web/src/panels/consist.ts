// The picked train as a strip of its vehicles, front first, with its couplings to tap.

import type { Lookout } from "../network/lookout";
import type { VehicleState } from "../protocol";
import type { Controls } from "../state/controls";
import { type Coupling, joins } from "../state/couplings";
import { BODIES, bodyOf, liveryOf, vehicleName } from "../state/vehicles";
import { el, fill, iconButton, swatch } from "./dom";

export function consist(controls: Controls, lookout: Lookout): HTMLElement {
  const strip = el("div", { className: "strip driving", role: "group", ariaLabel: "Vehicles and couplings" });
  let shown: { vehicles: unknown; labels: string } | undefined;

  function link(coupling: Coupling | undefined): HTMLElement | undefined {
    if (!coupling) return undefined;
    const [picture, className] = joins(coupling) ? (["couple", "couple"] as const) : (["uncouple", "bare"] as const);
    const element = iconButton(picture, coupling.label, () => lookout.work(coupling), className);
    element.lastElementChild?.replaceChildren("Couple");
    return element;
  }

  function show() {
    const vehicles = controls.train?.vehicles;
    const { couplings } = lookout;
    const labels = couplings.map(({ gap, label }) => gap + label).join();
    // This is called at every frame, and a button that is replaced under a finger is never pressed.
    if (shown && vehicles === shown.vehicles && labels === shown.labels) return;
    shown = { vehicles, labels };
    const at = (gap: number) => link(couplings.find((coupling) => coupling.gap === gap));
    fill(strip, at(0), ...(vehicles ?? []).flatMap((vehicle, index) => [car(vehicle), at(index + 1)]));
    strip.hidden = !vehicles;
    strip.querySelector(".couple")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  controls.subscribe(show);
  lookout.subscribe(show);
  show();
  return strip;
}

function car(vehicle: VehicleState): HTMLElement {
  const element = swatch(liveryOf(vehicle), vehicle.number ?? vehicle.name ?? BODIES[bodyOf(vehicle)].word);
  element.title = vehicleName(vehicle);
  element.classList.toggle("engine", vehicle.powered);
  return element;
}
