// Toy mode: building and playing with pictures alone. Each button still has a name, for those who hear the page.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Tool } from "../../../model/pointer";
import { hasEngine, trainColour } from "../../../model/railway/vehicles";
import { trainName } from "../../../model/words/names";
import { t } from "../../../text/messages";
import type { ButtonProps } from "../../../ui/buttons";
import { Button } from "../../../ui/buttons";
import { useUpdates } from "../../../ui/hooks";
import { Panel, showPanel, useClose } from "../../../ui/panels";
import { toast } from "../../../ui/toasts";
import { useLayout } from "../../context";
import { behind, placeTrain } from "../../dispatch/placing";
import { createEmptyLayout, founderFor } from "../../files/new-layout";
import { useObjection } from "../advice";
import { planting, QUICK_SHAPES, removing, SCENERY } from "../tools";
import { useTool } from "../use-tool";
import type { PictureName } from "./pictures";
import { ToyPicture } from "./pictures";
import { TOY_PIECES } from "./pieces";
import "./toy.css";

/** In m/s. */
const TOY_SPEED = 12;
const TOY_TRAIN = behind("steam", "tanker", "caboose");
const METRES_A_VEHICLE = 40;
/** Any more are picked by a tap on the train itself. */
const MOST_ENGINES = 6;

function PictureButton({
  picture,
  label,
  boiler,
  class: kind = "",
  ...rest
}: ButtonProps & { picture: PictureName; label: string; boiler?: string }) {
  return (
    <Button class={`toy-button ${kind}`} aria-label={label} title={label} {...rest}>
      <ToyPicture name={picture} boiler={boiler} />
    </Button>
  );
}

/** A refusal shakes the button, since its words may not be read. */
function Action({
  act,
  ...rest
}: {
  picture: PictureName;
  label: string;
  "aria-disabled"?: boolean;
  act(): Promise<boolean>;
}) {
  const [{ pointer }, isRefused] = [useLayout(), useSignal(false)];
  const press = async () => {
    pointer.hold(undefined);
    isRefused.value = !(await act());
  };
  return (
    <PictureButton
      {...rest}
      class={isRefused.value ? "refused" : ""}
      onPress={press}
      onAnimationEnd={() => (isRefused.value = false)}
    />
  );
}

function ToyTool({ picture, tool }: { picture: PictureName; tool(): Tool }) {
  return <PictureButton picture={picture} {...useTool(tool)} />;
}

/** In the place of the top bar. */
export function ToyShelf() {
  const { session, railway, builder } = useLayout();
  const clear = () => builder.edit({ type: "clear", trains: true });
  const startAfresh = async () => {
    const { track, traffic } = railway;
    const isBare =
      track?.edges.length === 0 && !track.scenery?.length && traffic.roads.length + traffic.cars.size === 0;
    if (isBare || (await clear())) await session.order({ type: "setLook", look: "toy" });
  };
  const fresh = () => {
    const founder = founderFor(session);
    if (founder) return createEmptyLayout(founder, t("toy-railway"), "toy");
    return showPanel(<Question title={t("toy-ask-new")} picture="fresh" act={startAfresh} />);
  };
  return (
    <header class="bar toy-shelves">
      <div class="toy-row">
        <PictureButton picture="door" label={t("toy-leave")} onPress={() => builder.setMode("drive")} />
        <PictureButton picture="fresh" label={t("layout-new")} onPress={fresh} />
        <PictureButton
          picture="bin"
          label={t("clear")}
          onPress={() => showPanel(<Question title={t("toy-ask-clear")} picture="bin" act={clear} />)}
        />
        <Action picture="undo" label={t("undo")} act={() => builder.edit({ type: "undo" })} />
      </div>
      <div class="toy-row">
        {SCENERY.map((kind) => (
          <ToyTool key={kind} picture={kind} tool={() => planting(railway, builder, kind)} />
        ))}
        <ToyTool picture="rubber" tool={() => removing(railway, builder)} />
      </div>
    </header>
  );
}

/** The buttons under the thumbs. */
export function ToyPad() {
  const layout = useLayout();
  const { railway, builder, ghost } = layout;
  const objection = useObjection();
  useUpdates(builder);
  const ways = ghost.shown?.ways ?? [];
  useEffect(() => {
    if (objection && ways.length === 0) toast(objection, "refusal");
  }, [ghost.shown]);
  /** As long a train as leaves it room to run. */
  const addTrain = () => {
    const metres = (railway.track?.edges.reduce((sum, { length }) => sum + length, 0) ?? 0) / (railway.trains.size + 1);
    return placeTrain(
      layout,
      t("train-toy"),
      TOY_TRAIN.slice(0, Math.max(Math.floor(metres / METRES_A_VEHICLE), 1)),
      {},
    );
  };
  return (
    <section class="desk toy-pad" aria-label={t("toy")}>
      <Engines />
      {ways.length > 0 ? (
        <fieldset class="toy-row ways" aria-label={t("toy-in-the-way")}>
          {ways.map(({ meeting, edit }) => {
            const isBridge = meeting === "bridge";
            return (
              <PictureButton
                key={meeting}
                picture={isBridge ? "bridge" : "crossing"}
                label={t(isBridge ? "bridge" : "shape-crossing")}
                onPress={() => builder.edit(edit)}
              />
            );
          })}
          <PictureButton picture="no" label={t("toy-neither")} onPress={() => builder.dismiss()} />
        </fieldset>
      ) : (
        <div class="toy-row">
          {QUICK_SHAPES.map((shape) => (
            <Action
              key={shape}
              picture={shape}
              label={t(`shape-${shape}`)}
              aria-disabled={!builder.site && !builder.busy}
              act={() => builder.lay(TOY_PIECES[shape])}
            />
          ))}
        </div>
      )}
      <div class="toy-row">
        <Action picture="back" label={t("build-back")} act={() => builder.back()} />
        <Action picture="loop" label={t("toy-close-loop")} act={() => builder.closeLoop()} />
        <Action picture="train" label={t("train-add")} act={addTrain} />
        <GoButton />
      </div>
    </section>
  );
}

/** Chooses the train that Go works, by its engine's colour. */
function Engines() {
  const { railway, controls } = useLayout();
  useUpdates(controls);
  const trains = [...railway.trains.values()].filter(hasEngine).slice(-MOST_ENGINES);
  if (trains.length < 2) return null;
  return (
    <fieldset class="toy-row engines" aria-label={t("trains")}>
      {trains.map((train) => (
        <PictureButton
          key={train.id}
          picture="engine"
          boiler={trainColour(train)}
          label={trainName(railway, train)}
          aria-pressed={train.id === controls.train?.id}
          onPress={() => controls.pick(train.id)}
        />
      ))}
    </fieldset>
  );
}

/** A train that has run out of track sets off the other way. */
function GoButton() {
  const { controls } = useLayout();
  useUpdates(controls);
  const isRunning = Boolean(controls.train?.throttle) && !controls.train?.blocked;
  const press = () => {
    if (isRunning) return controls.act("stop");
    if (controls.train?.blocked) controls.setReversed(!controls.reversed);
    controls.setShunting(false);
    controls.setThrottle(TOY_SPEED);
    controls.act("horn");
  };
  return (
    <PictureButton
      picture={isRunning ? "stop" : "go"}
      label={t(isRunning ? "stop" : "toy-go")}
      disabled={!controls.train}
      onPress={press}
    />
  );
}

function Question({ title, picture, act }: { title: string; picture: PictureName; act(): unknown }) {
  const close = useClose();
  const agree = () => {
    close();
    return act();
  };
  return (
    <Panel title={title} class="toy-question">
      <div class="toy-row">
        {(["oval", "engine", "arrow", picture] as const).map((name) => (
          <ToyPicture key={name} name={name} />
        ))}
      </div>
      <div class="toy-row">
        <PictureButton picture="no" label={t("no")} onPress={close} />
        <PictureButton picture="yes" label={t("yes")} onPress={agree} />
      </div>
    </Panel>
  );
}
