// The train graph as a picture, for the screen and for paper.

import { useId } from "preact/hooks";
import { timeOfDay } from "../../model/railway/fast-clock";
import type { GraphEvent, TrainGraph } from "../../protocol";
import { t } from "../../text/messages";
import { LETTER, placeLabels, shortened } from "./labels";
import { COURSES, type DrawnTrain, MARGIN, type Pixel, type Plot, ROW } from "./plot";
import { eventWords, isConflict, type Names } from "./words";
import "./graph.css";

const LONGEST_LABEL = 230;

/** The width of the column of places' names. */
export function namesWidth({ places }: Names, width: number): number {
  return Math.min(Math.max(...places.map((name) => name.length), 3) * LETTER + 14, width * 0.28, 210);
}

interface ChartProps {
  plot: Plot;
  names: Names;
  now: number;
  /** The id of a train that stands out. */
  chosen?: string;
}

export function Chart({ plot, names, now, chosen }: ChartProps) {
  const [{ width, height, left }, { graph, right }, clip] = [plot.frame, plot, useId()];
  const room = Math.min(LONGEST_LABEL, (right - left) / 2);
  const wordings = (id: string) => [
    ...(names.inFull(id).length * LETTER <= room ? [names.inFull(id)] : []),
    shortened(names.train(id), room),
  ];
  const labels = placeLabels(plot, wordings, now);
  const isFaint = (...ids: unknown[]) => chosen !== undefined && !ids.includes(chosen);
  const [inside, end] = [{ y: MARGIN.top, height: Math.max(height - MARGIN.top, 0) }, plot.x(graph.until)];
  return (
    <svg class="chart" viewBox={`0 0 ${width} ${height}`} role="img" aria-label={t("graph-picture")}>
      <clipPath id={clip}>
        <rect x={left} width={Math.max(right - left, 0)} {...inside} />
      </clipPath>
      <Places plot={plot} names={names} />
      {plot.ticks().map((time) => (
        <g key={time} class={time % 3600 === 0 ? "tick" : "tick minor"} transform={`translate(${plot.x(time)})`}>
          <line y1={MARGIN.top} y2={height} />
          {Math.abs(plot.x(time) - plot.x(now)) > 46 && plot.x(time) < width - 18 && (
            <text y={17}>{timeOfDay(time)}</text>
          )}
        </g>
      ))}
      <g clip-path={`url(#${clip})`}>
        {end < right && <rect class="unforeseen" x={end} width={right - end} {...inside} />}
        {plot.trains.map((train) => (
          <TrainLines key={train.id} train={train} colour={names.colour(train.id)} isFaint={isFaint(train.id)} />
        ))}
        {graph.events.map((event, index) => (
          <g key={index} class={isFaint(event.train, event.other) ? "faint" : undefined}>
            <EventMark plot={plot} event={event} />
          </g>
        ))}
      </g>
      {plot.shows(now) && (
        <g class="now" transform={`translate(${plot.x(now)})`}>
          <line y1={20} y2={height} />
          <rect x={-24} y={3} width={48} height={19} rx={6} />
          <text y={17}>{timeOfDay(now)}</text>
        </g>
      )}
      {labels.map(({ id, text, x, y }) => (
        <text key={id} class={isFaint(id) ? "label faint" : "label"} x={x} y={y} style={{ fill: names.colour(id) }}>
          {text}
        </text>
      ))}
    </svg>
  );
}

/** A place is a band as long as it is, with a rule through its middle. */
function Places({ plot, names }: Pick<ChartProps, "plot" | "names">) {
  const [{ left }, { right, graph }] = [plot.frame, plot];
  let lastNamed = -Infinity;
  return (
    <>
      {graph.lines.slice(1).map((_, before) => {
        const y = (plot.y(before, graph.lines[before]?.length ?? 0) + plot.y(before + 1, 0)) / 2;
        return <line key={before} class="divider" x2={right} y1={y} y2={y} />;
      })}
      {graph.lines.map(
        ({ length, ring }, line) =>
          ring && (
            <g key={line} class="place junction">
              <text x={left - 8} y={plot.y(line, length) + 4}>
                {shortened(t("graph-ring"), left - 10)}
              </text>
            </g>
          ),
      )}
      {graph.places.map(({ line, distance, from, to, junction }, index) => {
        const [y, top, bottom] = [plot.y(line, distance), plot.y(line, from), plot.y(line, to)];
        const hasRoom = y - lastNamed >= ROW - 5;
        if (hasRoom) lastNamed = y;
        return (
          <g key={index} class={junction ? "place junction" : "place"}>
            <rect x={left} y={top} width={Math.max(right - left, 0)} height={bottom - top} />
            <line x1={left - 4} x2={right} y1={y} y2={y} />
            {hasRoom && (
              <text x={left - 8} y={y + 4}>
                {shortened(names.places[index] ?? "", left - 10)}
              </text>
            )}
          </g>
        );
      })}
    </>
  );
}

interface TrainLinesProps {
  train: DrawnTrain;
  colour: string;
  isFaint: boolean;
}

function TrainLines({ train: { id, courses, links }, colour, isFaint }: TrainLinesProps) {
  const path = (lines: Pixel[][]) =>
    lines.map((line) => `M${line.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`).join("");
  return (
    <g data-train={id} class={isFaint ? "faint" : undefined} style={{ color: colour }}>
      <path class="link" d={path(links)} />
      {COURSES.map((course) => (
        <path key={course} class={course} d={path(courses[course])} />
      ))}
    </g>
  );
}

function EventMark({ plot, event }: { plot: Plot; event: GraphEvent }) {
  const [x, y] = plot.at(event);
  const isWait = event.kind === "held" || event.kind === "deadlock";
  return (
    <>
      {isWait && <line class="wait" x1={x} x2={plot.x(event.until ?? plot.graph.until)} y1={y} y2={y} />}
      <g transform={`translate(${x} ${y})`}>
        <Mark isAlarming={isConflict(event)} />
      </g>
    </>
  );
}

/** They differ in shape, since paper may have no colour. */
function Mark({ isAlarming }: { isAlarming: boolean }) {
  return isAlarming ? <path class="conflict" d="M0-8L8 6H-8Z" /> : <circle class="meet" r={6} />;
}

/** Trains' names are in their colours, since a train may itself be named after places. */
export function EventWords({ graph, names, event }: { graph: TrainGraph; names: Names; event: GraphEvent }) {
  return (
    <span>
      {eventWords(graph, names, event).map(({ text, train }, index) =>
        train ? (
          <b key={index} style={{ color: names.colour(train) }}>
            <bdi>{text}</bdi>
          </b>
        ) : (
          text
        ),
      )}
    </span>
  );
}

export function MarkSample({ isAlarming }: { isAlarming: boolean }) {
  return (
    <svg class="chart sample" viewBox="-10 -10 20 20" aria-hidden="true">
      <Mark isAlarming={isAlarming} />
    </svg>
  );
}

export function Legend() {
  return (
    <ul class="graph-legend">
      {COURSES.map((course) => (
        <li key={course}>
          <svg class="chart sample" viewBox="0 -10 28 20" aria-hidden="true">
            <path class={course} d="M0 0H28" />
          </svg>
          {t(`graph-course-${course}`)}
        </li>
      ))}
      {[false, true].map((isAlarming) => (
        <li key={`${isAlarming}`}>
          <MarkSample isAlarming={isAlarming} />
          {t(isAlarming ? "graph-conflict" : "graph-meet")}
        </li>
      ))}
    </ul>
  );
}
