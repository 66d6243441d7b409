// The builder's tools for the pointer. Each turns what is under it into an edit.

import { bufferStops, edgesOf } from "../../geometry/track-index";
import type { TrackPlace } from "../../geometry/track-places";
import { addScaled, negate, type Vector, vectorOf } from "../../geometry/vector";
import type { Builder } from "../../model/building/builder";
import { directionOf, headingOf, nodeOf, platformSite } from "../../model/building/sites";
import { randomId } from "../../model/ids";
import type { Aim, Target, Tool } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import type { Command, Node, SceneryKind, Side, Track } from "../../protocol";
import type { MessageId } from "../../text/messages";
import { t } from "../../text/messages";

/** In metres: from how far the pointer snaps to an open end, and takes scenery. */
const SNAP = 6;
const SCENERY_SIZE = 3;
/** In metres: a house that is put down this near to track faces it. */
const LINESIDE = 30;

export const SCENERY = ["tree", "house", "platform"] as const satisfies SceneryKind[];
export const QUICK_SHAPES = ["left", "straight", "right"] as const;

/** Makes a tool's `find`, which has nothing to find until the track has come. */
function finder({ track }: Railway, find: (track: Track) => Target | undefined): Target | undefined {
  return track && find(track);
}

function making(builder: Builder, position: readonly number[], edit: Command): Target {
  return { position: vectorOf(position), edit, use: () => builder.edit(edit) };
}

/** Chooses the working end. In the full builder, a tap on the one that is chosen lays the piece. */
export function siting(railway: Railway, builder: Builder): Tool {
  const atEnd = ({ objId: node, position }: Node): Target => {
    const lays = builder.mode === "build" && node === nodeOf(builder.site);
    const use = () => (lays ? builder.lay() : builder.moveTo({ node }));
    return { position: vectorOf(position), edit: lays ? undefined : builder.extension({ node }), use };
  };
  const onGround = (position: Vector): Target => {
    const { site } = builder;
    const heading = site && "heading" in site ? site.heading : 0;
    return { position, use: () => builder.moveTo({ position, heading }) };
  };
  return {
    repeats: true,
    find: (aim) =>
      finder(railway, (track) => {
        const end = aim.nearest(bufferStops(track).values(), SNAP);
        if (end) return atEnd(end);
        // A child's stray touch must not lead away from the line.
        const isFree = builder.mode === "build" || !builder.site;
        const ground = isFree && !aim.track() ? aim.ground() : undefined;
        return ground && onGround(ground);
      }),
  };
}

export function joining(railway: Railway, builder: Builder): Tool {
  return {
    name: "tool-join",
    get prompt() {
      return t(nodeOf(builder.site) ? "prompt-join-second" : "prompt-join-first");
    },
    find: (aim) =>
      finder(railway, (track) => {
        const node = nodeOf(builder.site);
        const others = [...bufferStops(track).values()].filter(({ objId }) => objId !== node);
        const end = aim.nearest(others, SNAP);
        if (!end) return undefined;
        if (node) return making(builder, end.position, { type: "connect", node, to: end.objId });
        return { position: vectorOf(end.position), use: () => builder.moveTo({ node: end.objId }).then(() => false) };
      }),
  };
}

/** A tap only places the ghost, so that a finger too can see it, and turn it, before it is laid. */
export function branching(builder: Builder): Tool {
  let place: TrackPlace | undefined;
  let side: Side = "left";
  let isAtoB = true;
  const insertion = ({ edge, ess }: TrackPlace): Command => ({ type: "insertTurnout", edge, ess, side, isAtoB });
  const adjusting = (adjust: () => void) => async () => {
    adjust();
    return false;
  };
  const options = {
    "option-other-side": adjusting(() => {
      side = side === "left" ? "right" : "left";
    }),
    "option-turn-round": adjusting(() => {
      // The branch stays on the same side of the line.
      [isAtoB, side] = [!isAtoB, side === "left" ? "right" : "left"];
    }),
    "option-put-in": async () => place !== undefined && builder.edit(insertion(place)),
  };
  return {
    name: "turnout",
    get prompt() {
      return t(place ? "turnout" : "prompt-turnout");
    },
    get edit() {
      return place && insertion(place);
    },
    get options() {
      return place && options;
    },
    find(aim) {
      const found = aim.track();
      if (!found) return undefined;
      const use = adjusting(() => {
        place = found;
      });
      const arrow = isAtoB ? found.along : negate(found.along);
      return { position: found.position, arrow, edit: place ? undefined : insertion(found), use };
    },
  };
}

export function raising(railway: Railway, ask: (joint: Node) => void): Tool {
  return {
    name: "field-height",
    prompt: t("prompt-height"),
    repeats: true,
    marksJoints: true,
    find: (aim) =>
      finder(railway, ({ nodes }) => {
        const joint = aim.nearest(nodes, SNAP);
        const use = async () => {
          if (joint) ask(joint);
          return true;
        };
        return joint && { position: vectorOf(joint.position), use };
      }),
  };
}

export function removing(railway: Railway, builder: Builder): Tool {
  return {
    name: "remove",
    prompt: t("prompt-remove"),
    repeats: true,
    find: (aim) =>
      finder(railway, (track) => {
        // The full builder leaves trains to the dispatcher, but a child has no other way to take one off.
        const vehicle = builder.mode === "toy" ? aim.vehicle() : undefined;
        const position = vehicle?.locate()?.pose.body[0];
        if (vehicle && position)
          return { position, use: () => builder.edit({ type: "removeTrain", train: vehicle.train }) };
        const place = aim.track();
        const piece = place && edgesOf(track).get(place.edge)?.piece;
        // A platform is within reach of its track, so the nearer of the two goes.
        const thing = aim.nearest([...(track.scenery ?? []), ...(place ? [place] : [])], SCENERY_SIZE);
        if (thing && "id" in thing) {
          const use = () => builder.edit({ type: "removeScenery", scenery: thing.id });
          return { position: vectorOf(thing.position), use };
        }
        if (place && piece) return making(builder, place.position, { type: "removePiece", piece });
        const slab = aim.road();
        return slab && { position: slab.position, use: () => builder.edit({ type: "removeRoad", road: slab.road }) };
      }),
  };
}

export function planting(railway: Railway, builder: Builder, kind: (typeof SCENERY)[number]): Tool {
  const siteAt = (track: Track, aim: Aim, ground: Vector) => {
    const line = kind === "tree" ? undefined : aim.track(true);
    if (line && kind === "platform") return platformSite(track, line, ground);
    const isLineside = line && Math.hypot(...addScaled(ground, line.position, -1)) < LINESIDE;
    return { position: ground, heading: isLineside ? headingOf(line.along) : 0 };
  };
  return {
    name: `scenery-${kind}`,
    prompt: t(`prompt-${kind}`),
    repeats: true,
    find: (aim) =>
      finder(railway, (track) => {
        const ground = aim.ground();
        if (!ground) return undefined;
        const { position, heading } = siteAt(track, aim, ground);
        const use = () =>
          builder.edit({ type: "placeScenery", scenery: { id: randomId(kind), kind, position, heading } });
        return { position, arrow: kind === "tree" ? undefined : directionOf(heading), use };
      }),
  };
}

export function choosingPiece(
  railway: Railway,
  name: MessageId,
  prompt: MessageId,
  ask: (piece: string) => void,
): Tool {
  return {
    name,
    prompt: t(prompt),
    repeats: true,
    find(aim) {
      const place = aim.track();
      const piece = place && railway.track && edgesOf(railway.track).get(place.edge)?.piece;
      if (!piece) return undefined;
      const use = async () => {
        ask(piece);
        return true;
      };
      return { position: place.position, use };
    },
  };
}
