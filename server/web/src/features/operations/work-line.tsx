// One line of a switch list or a manifest, which ticks itself off.

import { findVehicle } from "../../model/railway/vehicle-index";
import { liveryOf } from "../../model/railway/vehicles";
import { t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { Swatch } from "../../ui/lists";
import { useLayout } from "../context";
import { showVehicle } from "./actions";

interface WorkLineProps {
  vehicle: string;
  text: string;
  remark?: string;
  done?: boolean;
  /** Shows something other than the vehicle. */
  show?(): void;
}

export function WorkLine({ vehicle, text, remark, done, show }: WorkLineProps) {
  const layout = useLayout();
  const wagon = findVehicle(layout.railway, vehicle)?.vehicle;
  return (
    <li class={done ? "row work done" : "row work"}>
      {wagon && <Swatch colour={liveryOf(wagon)} />}
      <span class="about">
        {text}
        {remark && <small>{remark}</small>}
      </span>
      <IconButton
        icon="search"
        label={t("show-where", { name: text })}
        caption={false}
        class="quiet"
        onPress={show ?? (() => showVehicle(layout, vehicle))}
      />
      <span class="tick" role="img" aria-label={t(done ? "done" : "to-do")}>
        {done && "✓"}
      </span>
    </li>
  );
}
