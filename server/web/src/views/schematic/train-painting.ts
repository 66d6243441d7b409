// Paints the trains on their track, and their labels.

import type { Heading } from "../../geometry/track-walk";
import type { TrainPlace } from "../../model/motion/train-places";
import { isStuck } from "../../model/railway/signalling";
import { hasEngine, trainColour } from "../../model/railway/vehicles";
import { trainName } from "../../model/words/names";
import { minutesLate } from "../../model/words/schedules";
import type { TrainState } from "../../protocol";
import { inkOn } from "../../ui/colours";
import { INK } from "../overlay/ink";
import { distance, type Point } from "../overlay/surface";
import { type Box, shortened } from "../overlay/tags";
import { between } from "./diagram";
import type { LabelPlacer, Slot } from "./label-placer";
import {
  facing,
  fontOf,
  inSight,
  outlineAndFill,
  type PaintContext,
  SCHEMATIC_INK,
  strokeLines,
  traceArrow,
  trackWidthOf,
} from "./painting";
import { type HitBox, hitBox } from "./targets";

/** In pixels. */
const LABEL = { height: 20, gap: 2, padding: 6, arrow: 12 };

export interface Shown {
  train: TrainState;
  place: TrainPlace;
  /** The end that has its label. */
  head: Heading;
  /** Whether that end is known to lead. */
  hasArrow: boolean;
}

interface Body extends Shown {
  /** Of its head. */
  at: Point;
  ahead: Point;
}

export class TrainPainter {
  /** By train. A label keeps its side for as long as that is nearly the best, or it would flit about. */
  #slots = new Map<string, Slot>();

  /** Wagons have a label only while they are `chosen`. Gives the labels, and points along the trains. */
  paint(context: PaintContext, placer: LabelPlacer, trains: Shown[], chosen: string | undefined) {
    const marks: HitBox[] = [];
    const bodies = trains.flatMap((shown): Body[] => {
      const lead = facing(context, shown.head);
      marks.push(...paintBody(context, shown, lead, shown.train.id === chosen));
      const isNamed = hasEngine(shown.train) || shown.train.id === chosen;
      return lead && isNamed && context.viewport.shows(lead.at, -4) ? [{ ...shown, ...lead }] : [];
    });
    const rank = ({ train }: Body) => (train.id === chosen ? 0 : train.autopilot || train.driver ? 1 : 2);
    bodies.sort((one, other) => rank(one) - rank(other));

    const [labels, slots]: [HitBox[], Map<string, Slot>] = [[], new Map()];
    const heads = bodies.map(({ at }) => ({ ...at, width: 14, height: 14 }));
    Object.assign(context.brush, { font: fontOf(13, 700), textAlign: "left", textBaseline: "middle" });
    const placed = bodies.flatMap((body) => {
      const words = wordsOf(context, body.train);
      const wanted = { ...body.at, width: words.width + LABEL.gap, height: LABEL.height + LABEL.gap };
      const found = placer.findSlot(wanted, this.#slots.get(body.train.id), labels, heads);
      if (!found) return [];
      slots.set(body.train.id, found.slot);
      labels.push({ ...found.box, target: { kind: "train", id: body.train.id } });
      return [{ body, words, box: found.box }];
    });
    this.#slots = slots;
    const leaders = placed.map(({ body: { at }, box }): [Point, Point] => [at, box]);
    strokeLines(context.brush, leaders, INK.text, 1);
    for (const { body, words, box } of placed) paintLabel(context, body, words, box, body.train.id === chosen);
    return { labels, marks };
  }
}

function paintBody(
  context: PaintContext,
  { train, place, hasArrow }: Shown,
  lead: ReturnType<typeof facing>,
  isChosen: boolean,
) {
  const { brush, viewport, diagram } = context;
  const [lines, width] = [inSight(viewport, diagram.linesOf(place.parts)), trackWidthOf(viewport) * 1.5 + 2];
  strokeLines(brush, lines, isChosen ? INK.text : INK.board, width + 3);
  strokeLines(brush, lines, hasEngine(train) ? SCHEMATIC_INK.occupied : SCHEMATIC_INK.wagons, width);
  if (lead && hasArrow && hasEngine(train)) {
    traceArrow(brush, lead.at, lead.ahead, width * 0.6 + 3);
    outlineAndFill(
      brush,
      train.speed === 0 ? SCHEMATIC_INK.occupied : INK.text,
      train.speed === 0 ? INK.text : INK.board,
      2,
    );
  }
  return lines.flatMap(([from, to]) => {
    const steps = Math.ceil(distance(from, to) / width) || 1;
    return Array.from({ length: steps + 1 }, (_, step) =>
      hitBox({ kind: "train", id: train.id }, between(from, to, step / steps), width),
    );
  });
}

/** `flag` is the minutes by which it is late, after a mark if it is stuck. */
function wordsOf({ brush, railway }: PaintContext, train: TrainState) {
  const [name, minutes] = [
    shortened(trainName(railway, train)),
    train.autopilot && minutesLate(railway, train.autopilot),
  ];
  const flag = [isStuck(train) && "!", minutes && `+${minutes}`].filter(Boolean).join(" ");
  const flagWidth = flag ? brush.measureText(flag).width + 2 * LABEL.padding : 0;
  const width = brush.measureText(name).width + 2 * LABEL.padding + LABEL.arrow + flagWidth;
  return { name, flag, flagWidth, width };
}

/** Its arrow is on the side to which the train runs, and is hollow while the train stands. */
function paintLabel(
  { brush }: PaintContext,
  body: Body,
  words: ReturnType<typeof wordsOf>,
  box: Box,
  isChosen: boolean,
) {
  const { name, flag, flagWidth, width } = words;
  const [colour, left, top] = [trainColour(body.train), box.x - width / 2, box.y - LABEL.height / 2];
  const right = left + width - flagWidth;
  brush.beginPath();
  brush.roundRect(left, top, width, LABEL.height, 5);
  outlineAndFill(brush, colour, isChosen ? INK.text : INK.board, isChosen ? 4 : 2);
  if (flag) {
    brush.beginPath();
    brush.roundRect(right, top + 1.5, flagWidth - 1.5, LABEL.height - 3, [0, 4, 4, 0]);
    brush.fillStyle = isStuck(body.train) ? INK.text : INK.board;
    brush.fill();
    brush.fillStyle = isStuck(body.train) ? SCHEMATIC_INK.stuck : INK.marked;
    brush.fillText(flag, right + LABEL.padding, box.y + 1);
  }
  const [isLeftward, ink] = [body.ahead.x < 0, inkOn(colour)];
  if (body.hasArrow) {
    traceArrow(brush, { x: isLeftward ? left + 9 : right - 9, y: box.y }, { x: isLeftward ? -1 : 1, y: 0 }, 4.5);
    outlineAndFill(brush, body.train.speed === 0 ? undefined : ink, ink, 1.3);
  }
  const indent = body.hasArrow ? (isLeftward ? LABEL.arrow : 0) : LABEL.arrow / 2;
  brush.fillStyle = ink;
  brush.fillText(name, left + LABEL.padding + indent, box.y + 1);
}
