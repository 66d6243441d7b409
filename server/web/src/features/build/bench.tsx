// The full builder's desk, which takes the cab's place.

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Builder } from "../../model/building/builder";
import { paced } from "../../model/building/pace";
import type { Tool } from "../../model/pointer";
import type { Session } from "../../model/session/session";
import type { MessageId } from "../../text/messages";
import { t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import type { IconName } from "../../ui/icon";
import { showPanel } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { toast } from "../../ui/toasts";
import { useLayout } from "../context";
import { hasOverlaps } from "../problems";
import { NewRoad } from "../roads/new-road";
import { Palette } from "./palette";
import { Height, Looks, SpeedLimit } from "./piece-settings";
import { signalling } from "./signal-tools";
import { branching, choosingPiece, joining, planting, QUICK_SHAPES, raising, removing, SCENERY } from "./tools";
import { useTool } from "./use-tool";
import "./build.css";

export function Bench() {
  const { session, railway, builder, pointer } = useLayout();
  /** A button that works at the working end first puts down any tool, which would hide the ghost. */
  const action = (icon: IconName, id: MessageId, act: () => unknown, caption = t(id)) => {
    const press = () => {
      pointer.hold(undefined);
      return act();
    };
    return <IconButton key={id} icon={icon} label={t(id)} caption={caption} onPress={press} />;
  };
  const askLimit = (piece: string) => showPanel(<SpeedLimit piece={piece} />);
  return (
    <section class="desk bench" aria-label={t("builder")}>
      <Palette />
      <div class="tiles steps">
        {QUICK_SHAPES.map((shape) =>
          action(shape, `lay-${shape}`, () => builder.lay(builder.choiceOf(shape)), t(`shape-${shape}`)),
        )}
        {action("backspace", "build-back", () => builder.back())}
        <IconButton icon="undo" label={t("undo")} onPress={() => builder.edit({ type: "undo" })} />
        <IconButton icon="redo" label={t("redo")} onPress={() => builder.edit({ type: "redo" })} />
      </div>
      <div class="tiles kit">
        {action("loop", "build-close-loop", () => builder.closeLoop())}
        <ToolButton icon="join" tool={() => joining(railway, builder)} />
        <ToolButton icon="turnout" tool={() => branching(builder)} />
        <ToolButton icon="height" tool={() => raising(railway, (joint) => showPanel(<Height joint={joint} />))} />
        <ToolButton icon="signal" tool={() => signalling(railway, builder)} />
        <ToolButton icon="limit" tool={() => choosingPiece(railway, "tool-limit", "prompt-limit", askLimit)} />
        <BridgesButton />
        {action("road", "road", () => showPanel(<NewRoad />))}
        <ToolButton icon="rubber" tool={() => removing(railway, builder)} />
        {SCENERY.map((kind) => (
          <ToolButton key={kind} icon={kind} tool={() => planting(railway, builder, kind)} />
        ))}
        {action("brush", "look", () => showPanel(<Looks />))}
        {action("bin", "clear", () => askToClear(session, builder))}
        {action("toy", "toy-mode", () => builder.setMode("toy"), t("toy"))}
      </div>
    </section>
  );
}

function ToolButton({ icon, tool }: { icon: IconName; tool(): Tool }) {
  return <IconButton icon={icon} {...useTool(tool)} />;
}

function askToClear({ area, railway }: Session, builder: Builder): void {
  const trains = area !== null || railway.trains.size + railway.traffic.cars.size > 0;
  const clear = async () => (await builder.edit({ type: "clear", trains })) && toast(t("cleared"));
  confirmThen(t("clear"), t(trains ? "clear-warning-trains" : "clear-warning"), clear);
}

/** It shows only while track runs through other track, as it does in a plan with no heights. */
function BridgesButton() {
  const { api, railway, builder, pointer } = useLayout();
  const [hasAny, hadAny] = [useSignal(false), useRef(false)];
  const ask = async () => {
    hasAny.value = hasOverlaps(await api.call("GET /layouts/{id}/warnings"));
    hadAny.current ||= hasAny.value;
  };
  useEffect(() => {
    const askSoon = paced(0, ask);
    askSoon();
    // New track never overlaps, so asking after every piece would be wasted. Undoing a lift replaces several.
    return railway.subscribe((change) => {
      if (
        change.type === "track" ||
        (change.type === "trackChanged" && (hadAny.current || change.change.removed.length > 1))
      )
        askSoon();
    });
  }, []);
  const lift = async () => {
    pointer.hold(undefined);
    if (!(await builder.edit({ type: "bridgeCrossings" }))) return;
    await ask();
    toast(`${t(hasAny.value ? "bridges-some" : "bridges-all")} ${t("undo-takes-back")}`);
  };
  return hasAny.value ? (
    <IconButton icon="bridge" label={t("bridges-lift")} caption={t("bridges")} onPress={lift} />
  ) : null;
}
