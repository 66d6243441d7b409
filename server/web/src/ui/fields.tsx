// Labelled fields. Each shows a signal, and writes to it.

import type { ComponentChildren, InputHTMLAttributes, TargetedEvent } from "preact";
import { useRef } from "preact/hooks";
import { t } from "../text/messages";
import type { Unit } from "../text/units";
import { COUNT } from "../text/units";
import { attempt } from "./toasts";

/** A signal, or anything that works like one. */
export interface Bound<Value> {
  value: Value;
}

/** For a field whose value lives elsewhere, such as on the server. */
export function bound<Value>(value: Value, onChange: (value: Value) => unknown): Bound<Value> {
  return {
    get value() {
      return value;
    },
    set value(changed) {
      void attempt(() => onChange(changed));
    },
  };
}

interface FieldProps<Value> {
  label: string;
  value: Bound<Value>;
  required?: boolean;
  disabled?: boolean;
  autofocus?: boolean;
}

export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface TextProps extends FieldProps<string> {
  type?: "text" | "search" | "color" | "time";
  maxLength?: number;
  placeholder?: string;
  autocomplete?: "name" | "off";
  list?: string;
  pattern?: string;
  title?: string;
  step?: "any";
}

/** As long as the server allows a name to be. */
export const NAME_LENGTH = 60;

export function TextField({ label, value, type = "text", ...native }: TextProps) {
  const onInput = ({ currentTarget }: TargetedEvent<HTMLInputElement>) => {
    value.value = currentTarget.value;
  };
  const all = { type, maxLength: NAME_LENGTH, autocomplete: "off", value: value.value, onInput, ...native };
  return (
    <Field label={label}>
      <input aria-label={label} {...(all as InputHTMLAttributes<HTMLInputElement>)} />
    </Field>
  );
}

/** For the short name that stands in a link. */
export function IdField(props: FieldProps<string>) {
  return <TextField {...props} required maxLength={64} pattern="[\w\-]+" title={t("short-name-help")} />;
}

interface NumberProps extends FieldProps<number | undefined> {
  /** The value, `least` and `most` are in the server's units, and are shown in this. */
  unit?: Unit;
  least?: number;
  most?: number;
  whole?: boolean;
  placeholder?: string;
}

/** An empty field has no value. */
export function NumberField({ label, value, unit = COUNT, least, most, whole, ...native }: NumberProps) {
  const inUnit = (size: number | undefined) => (size === undefined ? "" : `${Number((size / unit.worth).toFixed(2))}`);
  // What is being typed, such as "1.", must stay as it is for as long as it means the value.
  const typed = useRef<{ text: string; size: number | undefined }>(undefined);
  const onInput = ({ currentTarget: { value: text, valueAsNumber } }: TargetedEvent<HTMLInputElement>) => {
    typed.current = { text, size: Number.isFinite(valueAsNumber) ? valueAsNumber * unit.worth : undefined };
    value.value = typed.current.size;
  };
  const name = unit.sign ? `${label}, ${unit.sign}` : label;
  return (
    <Field label={name}>
      <input
        type="number"
        aria-label={name}
        step={whole ? 1 : "any"}
        min={inUnit(least)}
        max={inUnit(most)}
        value={typed.current && typed.current.size === value.value ? typed.current.text : inUnit(value.value)}
        onInput={onInput}
        {...native}
      />
    </Field>
  );
}

export type Choices<Value> = readonly (readonly [Value, string])[];

export function Select<Value>({ label, value, choices, ...native }: FieldProps<Value> & { choices: Choices<Value> }) {
  const onChange = ({ currentTarget }: TargetedEvent<HTMLSelectElement>) => {
    const choice = choices[currentTarget.selectedIndex];
    if (choice) value.value = choice[0];
  };
  const chosen = Math.max(
    choices.findIndex(([it]) => it === value.value),
    0,
  );
  return (
    <Field label={label}>
      <select aria-label={label} value={chosen} onChange={onChange} {...native}>
        {choices.map(([, text], index) => (
          <option key={index} value={index}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Toggle({ label, value }: FieldProps<boolean>) {
  const onChange = ({ currentTarget }: TargetedEvent<HTMLInputElement>) => {
    value.value = currentTarget.checked;
  };
  return (
    <label class="toggle">
      <span>{label}</span>
      <input type="checkbox" checked={value.value} onChange={onChange} />
    </label>
  );
}
