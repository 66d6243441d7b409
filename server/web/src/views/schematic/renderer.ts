// The schematic's two canvases, what was last painted on them, and where things are in it.

import type { TrainPose } from "../../model/motion/pose";
import { leadingEnd, placeOfTrain } from "../../model/motion/train-places";
import type { Pin } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import { hasEngine } from "../../model/railway/vehicles";
import type { Reservation, TrainState } from "../../protocol";
import { makeCanvas } from "../canvas";
import { INK } from "../overlay/ink";
import type { Point } from "../overlay/surface";
import { between, Diagram, pointOf } from "./diagram";
import { LabelPlacer } from "./label-placer";
import { paintCaptions, paintLimits, paintPins, paintQueuedRoutes, paintRing, placeOfPoint } from "./mark-painting";
import { paintLocations, paintSpotNames, paintTurnoutNames } from "./name-painting";
import { clamp, type PaintContext } from "./painting";
import { gapTo, type HitBox, nearestTo, type Target } from "./targets";
import { paintConnectors, paintRoutes, paintSignals, paintSwitches, paintTrack } from "./track-painting";
import { type Shown, TrainPainter } from "./train-painting";
import { Viewport } from "./viewport";

const NOTHING = { width: 0, height: 0, lines: [], switches: [], connectors: [], ends: [], locations: [] };

/** What is marked for this member alone. */
export interface Marks {
  chosen: Target | undefined;
  /** Where the keyboard or the mouse is. */
  cursor: Target | undefined;
  pins: Pin[];
}

export class Renderer {
  readonly viewport = new Viewport();
  /** The track, and over it what moves. */
  readonly canvases = [makeCanvas("track"), makeCanvas("trains")] as const;
  diagram = new Diagram(NOTHING);
  /** The track that each train which drives itself holds ahead of it. */
  reserved: Reservation[] = [];
  readonly railway: Railway;

  readonly #poses: () => ReadonlyMap<string, TrainPose>;
  readonly #trains = new TrainPainter();
  #placer = new LabelPlacer(0, 0);
  #fixtures: HitBox[] = [];
  #moving: { labels: HitBox[]; marks: HitBox[] } = { labels: [], marks: [] };

  constructor(railway: Railway, poses: () => ReadonlyMap<string, TrainPose>) {
    this.railway = railway;
    this.#poses = poses;
  }

  /** The trains' labels, as they were last painted. */
  get labels(): readonly HitBox[] {
    return this.#moving.labels;
  }

  paintTrack(): void {
    const context = this.#clear(this.canvases[0]);
    const placer = new LabelPlacer(this.viewport.width, this.viewport.height);
    paintTrack(context, placer);
    paintRoutes(
      context,
      this.reserved.map(({ parts }) => parts),
    );
    const [switches, signals, connectors] = [
      paintSwitches(context),
      paintSignals(context, placer),
      paintConnectors(context, placer),
    ];
    paintLocations(context, placer);
    this.#fixtures = [...switches, ...signals, ...connectors, ...paintSpotNames(context, placer)];
    paintTurnoutNames(context, placer, switches);
    this.#placer = placer;
  }

  paintTrains({ chosen, cursor, pins }: Marks): void {
    const context = this.#clear(this.canvases[1]);
    const captions = [...paintPins(context, pins), ...paintLimits(context), ...paintQueuedRoutes(context)];
    this.#moving = this.#trains.paint(
      context,
      this.#placer,
      this.#shown(),
      chosen?.kind === "train" ? chosen.id : undefined,
    );
    paintCaptions(context, this.#placer, captions, this.#moving.labels);
    const [ring, outer] = [chosen?.kind === "train" ? undefined : this.pixelOf(chosen), this.pixelOf(cursor)];
    if (ring) paintRing(context, ring, INK.marked);
    if (outer) paintRing(context, outer, INK.text, 3);
  }

  /** In grid units. A train is at its head. */
  placeOf(target: Target | undefined): Point | undefined {
    const { diagram, railway } = this;
    switch (target?.kind) {
      case undefined:
        return undefined;
      case "track":
        return diagram.bearingAt(target.edge, target.ess);
      case "turnout":
        return diagram.switchAt(target.id);
      case "spot":
        return placeOfPoint(this, { spot: target.id });
      case "signal":
        return placeOfPoint(this, railway.signalling.signals.get(target.id) ?? {});
      case "connector": {
        const connector = diagram.schematic.connectors[target.index];
        return connector && pointOf(connector.at);
      }
      case "train": {
        const train = railway.trains.get(target.id);
        const shown = train && this.#show(train);
        return shown && placeOfPoint(this, shown.head);
      }
    }
  }

  /** A signal, a name or a connector is painted beside its place. */
  pixelOf(target: Target | undefined): Point | undefined {
    const place = this.placeOf(target);
    const key = JSON.stringify(target);
    const beside =
      place && this.#fixtures.find((it) => it.target.kind === target?.kind && JSON.stringify(it.target) === key);
    return beside ? { x: beside.x, y: beside.y } : place && this.viewport.project(place);
  }

  /** `reach` is in pixels. Small things have less of it, or from afar they would leave no track to tap. */
  targetAt(at: Point, reach: number): Target | undefined {
    const { scale } = this.viewport;
    const label = nearestTo(this.#moving.labels, at, 0);
    if (label) return label.target;
    const thing = nearestTo([...this.#moving.marks, ...this.#fixtures], at, clamp(scale * 0.5, 5, reach));
    const track = this.trackAt(at, reach);
    // A signal or a name is within reach of its own track, so it is meant only if it is the nearer.
    const isBeside = thing?.target.kind === "signal" || thing?.target.kind === "spot";
    if (thing && !(isBeside && track && track.miss * scale < gapTo(thing, at))) return thing.target;
    return track && { kind: "track", edge: track.edge, ess: track.ess };
  }

  trackAt(at: Point, reach: number) {
    const { scale, spacing } = this.viewport;
    const found = this.diagram.trackNear(this.viewport.unproject(at), spacing / scale);
    return found && found.miss * scale <= reach ? found : undefined;
  }

  /** All that the arrow keys stop at, in sight or not. Of plain track, that is the middle of each level run. */
  stops(): { target: Target; at: Point }[] {
    const { diagram, railway } = this;
    const { switches, connectors, lines } = diagram.schematic;
    const middles = lines.flatMap(({ points }) =>
      points.slice(1).flatMap((point, index): Target[] => {
        const [from, to] = [pointOf(points[index] ?? []), pointOf(point)];
        const found = from.y === to.y && diagram.trackNear(between(from, to, 0.5));
        return found ? [{ kind: "track", edge: found.edge, ess: found.ess }] : [];
      }),
    );
    const targets: Target[] = [
      ...[...railway.trains.values()].filter(hasEngine).map(({ id }) => ({ kind: "train" as const, id })),
      ...switches.map(({ switch: id }) => ({ kind: "turnout" as const, id })),
      ...connectors.map((_, index) => ({ kind: "connector" as const, index })),
      ...[...railway.spots.keys()].map((id) => ({ kind: "spot" as const, id })),
      ...[...railway.signalling.signals.keys()].map((id) => ({ kind: "signal" as const, id })),
      ...middles,
    ];
    return targets.flatMap((target) => {
      const at = this.placeOf(target);
      return at ? [{ target, at }] : [];
    });
  }

  /** Wagons first, so that they cover no engine. */
  #shown(): Shown[] {
    const { railway } = this;
    const trains = [...railway.trains.values()].sort((one, other) => Number(hasEngine(one)) - Number(hasEngine(other)));
    return trains.flatMap((train) => this.#show(train) ?? []);
  }

  #show(train: TrainState): Shown | undefined {
    const place = placeOfTrain(this.railway, train, this.#poses().get(train.id));
    if (!place) return undefined;
    const lead = leadingEnd(this.railway, train, place, this.reserved.find((it) => it.train === train.id)?.parts);
    return { train, place, head: lead ?? (place.isBacking ? place.rear : place.front), hasArrow: lead !== undefined };
  }

  #clear(canvas: HTMLCanvasElement): PaintContext {
    const { viewport, diagram, railway } = this;
    const [width, height] = [
      Math.round(viewport.width * devicePixelRatio),
      Math.round(viewport.height * devicePixelRatio),
    ];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const brush = canvas.getContext("2d") as CanvasRenderingContext2D;
    brush.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    brush.clearRect(0, 0, viewport.width, viewport.height);
    return { brush, viewport, diagram, railway };
  }
}
