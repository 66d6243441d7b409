// A list of the layout's spots that acts on a choice at once.

import type { TargetedEvent } from "preact";
import type { Spot } from "../../protocol";
import { useLayout } from "../context";

export function SpotChooser({ label, choose }: { label: string; choose(spot: Spot): unknown }) {
  const { spots } = useLayout().railway;
  const onChange = ({ currentTarget }: TargetedEvent<HTMLSelectElement>) => {
    const spot = spots.get(currentTarget.value);
    currentTarget.value = "";
    if (spot) choose(spot);
  };
  if (spots.size === 0) return null;
  return (
    <select aria-label={label} onChange={onChange}>
      <option value="">{`${label}…`}</option>
      {[...spots.values()].map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}
