// Fields for sizes. People give metres and degrees, and the server takes metres and radians.

import { el, field } from "./dom";

export interface Unit {
  sign: string;
  /** One of it, in the server's units. */
  worth: number;
}

export const inMetres: Unit = { sign: "m", worth: 1 };
export const inDegrees: Unit = { sign: "°", worth: Math.PI / 180 };
export const asCount: Unit = { sign: "", worth: 1 };

export function sizeInput({ worth }: Unit, size: number): HTMLInputElement {
  return el("input", { type: "number", step: "any", value: String(Number((size / worth).toFixed(3))) });
}

/** `onChange` hears each keystroke. An empty field has no size, and what is possible is for the server to say. */
export function sizeField(name: string, unit: Unit, size: number, onChange: (size: number | undefined) => void) {
  const input = sizeInput(unit, size);
  input.placeholder = input.value;
  input.oninput = () => onChange(Number.isFinite(input.valueAsNumber) ? input.valueAsNumber * unit.worth : undefined);
  return field(unit.sign ? `${name}, ${unit.sign}` : name, input);
}
