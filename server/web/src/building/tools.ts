// The builder's tools for the pointer. Each turns what is under it into an edit.

import { addScaled, negate, type Vector } from "../motion/vector";
import { vectorOf } from "../overlay/surface";
import type { Command, Node, SceneryKind, Side, Track } from "../protocol";
import type { Aim, Target, Tool, TrackPlace } from "../state/pointer";
import type { Railway } from "../state/railway";
import { bufferStops, edgesOf } from "../state/track-index";
import { randomId } from "../state/words";
import type { Builder } from "./builder";
import { directionOf, headingOf, nodeOf, platformSite } from "./sites";

/** In metres: from how far the pointer snaps to an open end, and takes scenery. */
const SNAP = 6;
const SCENERY_SIZE = 3;
/** In metres: a house that is put down this near to track faces it. */
const LINESIDE = 30;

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
    name: "Join",
    get prompt() {
      return nodeOf(builder.site) ? "Point at the open end to join to" : "Point at the first open end";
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
    "Other side": adjusting(() => {
      side = side === "left" ? "right" : "left";
    }),
    "Turn round": adjusting(() => {
      // The branch stays on the same side of the line.
      [isAtoB, side] = [!isAtoB, side === "left" ? "right" : "left"];
    }),
    "Put it in": async () => place !== undefined && builder.edit(insertion(place)),
  };
  return {
    name: "Turnout",
    get prompt() {
      return place ? "Turnout" : "Point at the track for the turnout";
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
    name: "Height",
    prompt: "Point at the joint to raise or lower",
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
    name: "Remove",
    prompt: "Point at track, a road or scenery to remove",
    repeats: true,
    find: (aim) =>
      finder(railway, (track) => {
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

export function planting(railway: Railway, builder: Builder, kind: SceneryKind): Tool {
  const siteAt = (track: Track, aim: Aim, ground: Vector) => {
    const line = kind === "tree" ? undefined : aim.track(true);
    if (line && kind === "platform") return platformSite(track, line, ground);
    const isLineside = line && Math.hypot(...addScaled(ground, line.position, -1)) < LINESIDE;
    return { position: ground, heading: isLineside ? headingOf(line.along) : 0 };
  };
  return {
    name: kind,
    prompt: kind === "platform" ? "Point beside the track for a platform" : `Point at the ground for a ${kind}`,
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
