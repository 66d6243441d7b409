// The picked train as a strip of its vehicles, front first, with its couplings to tap.

import { Fragment } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { joins } from "../../model/driving/couplings";
import { liveryOf } from "../../model/railway/vehicles";
import { vehicleName } from "../../model/words/names";
import type { TrainState } from "../../protocol";
import { t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { useUpdates } from "../../ui/hooks";
import { Swatch } from "../../ui/lists";
import { useLayout } from "../context";

/** A narrow cab shows it only for shunting, or when there is something to couple to. */
export function Consist({ train }: { train: TrainState }) {
  const { controls, lookout } = useLayout();
  useUpdates(lookout);
  const { couplings } = lookout;
  const [strip, join] = [useRef<HTMLFieldSetElement>(null), couplings.find(joins)];
  useEffect(() => {
    strip.current?.querySelector(".go")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [join?.label]);

  const couplingAt = (gap: number) => {
    const coupling = couplings.find((it) => it.gap === gap);
    if (!coupling) return null;
    const looks = joins(coupling)
      ? ({ icon: "couple", caption: t("couple"), class: "go" } as const)
      : ({ icon: "uncouple", caption: false } as const);
    return <IconButton {...looks} label={coupling.label} onPress={() => lookout.work(coupling)} />;
  };
  const isWanted = controls.shunting || join !== undefined;
  return (
    <fieldset ref={strip} class={isWanted ? "consist" : "consist optional"} aria-label={t("consist")}>
      {couplingAt(0)}
      {train.vehicles.map((vehicle, index) => (
        <Fragment key={vehicle.id}>
          <Swatch colour={liveryOf(vehicle)} title={vehicleName(vehicle)} class={vehicle.powered ? "engine" : ""}>
            {vehicle.number ?? vehicleName(vehicle)}
          </Swatch>
          {couplingAt(index + 1)}
        </Fragment>
      ))}
    </fieldset>
  );
}
