// What takes the cab's place while a car is picked: steering under one thumb, and the pedals under the other.

import type { ComponentChildren, TargetedPointerEvent } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Input } from "../../model/driving/car-controls";
import { paintOf } from "../../model/railway/cars";
import { carName } from "../../model/words/names";
import { carText } from "../../model/words/schedules";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { useUpdates } from "../../ui/hooks";
import type { IconName } from "../../ui/icon";
import { useLayout } from "../context";
import { Speed } from "../drive/instruments";
import "./roads.css";

export function CarDesk({ squeezed, tools }: { squeezed: boolean; tools: ComponentChildren }) {
  const { railway, carControls } = useLayout();
  useUpdates(carControls);
  const [{ car }, desk] = [carControls, useRef<HTMLElement>(null)];
  // Space would otherwise press the button that picked the car.
  useLayoutEffect(() => desk.current?.focus(), [car?.id]);
  if (!car) return null;
  const drives = may(railway.me, "driver") && !squeezed;
  const isOthers = Boolean(car.driver) && !carControls.isMine && !may(railway.me, "dispatcher");
  return (
    <section ref={desk} class={drives ? "desk car-desk" : "desk car-desk folded"} aria-label={t("car")} tabIndex={-1}>
      <div class="dials" style={{ "--paint": paintOf(car) }}>
        <span class="about">
          <strong class="cut-short">{carName(car)}</strong>
          <small class="cut-short" role="status">
            {carText(railway, car)}
          </small>
        </span>
        <Speed speed={car.speed} />
      </div>
      <div class="tiles">
        {drives && (
          <>
            <IconButton
              icon="park"
              label={t("car-park")}
              disabled={isOthers || !(car.driver || car.selfDriving)}
              onPress={() => carControls.leave("parkCar")}
            />
            <IconButton
              icon="loop"
              label={t("car-send")}
              disabled={isOthers || car.selfDriving || railway.traffic.roads.length === 0}
              onPress={() => carControls.leave("selfDrive")}
            />
          </>
        )}
        {tools}
        <IconButton icon="drive" label={t("trains")} onPress={() => carControls.pick(undefined)} />
      </div>
      {drives && (
        <>
          <div class="steering">
            <HeldButton input="left" icon="steerLeft" />
            <HeldButton input="right" icon="steerRight" />
          </div>
          <div class="pedals">
            <HeldButton input="brake" icon="brake" />
            <HeldButton input="go" icon="go" />
          </div>
        </>
      )}
    </section>
  );
}

/** It works for as long as a finger is on it, whatever other fingers do. The keyboard has keys of its own. */
function HeldButton({ input, icon }: { input: Input; icon: IconName }) {
  const { carControls } = useLayout();
  const fingers = useRef(new Set<number>());
  // A button that is taken away under a finger never hears it lift.
  useEffect(() => () => fingers.current.forEach((finger) => void carControls.release(finger)), []);
  const press = ({ pointerId, button, currentTarget }: TargetedPointerEvent<HTMLButtonElement>) => {
    if (button !== 0) return;
    currentTarget.setPointerCapture(pointerId);
    fingers.current.add(pointerId);
    carControls.press(pointerId, input);
  };
  const release = ({ pointerId }: PointerEvent) => {
    fingers.current.delete(pointerId);
    carControls.release(pointerId);
  };
  return (
    <IconButton
      icon={icon}
      label={t(`car-input-${input}`)}
      tabIndex={-1}
      aria-pressed={carControls.holds(input)}
      onPointerDown={press}
      onLostPointerCapture={release}
      // A long press would open a menu, and so end.
      onContextMenu={(event) => event.preventDefault()}
    />
  );
}
