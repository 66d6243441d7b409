// The desk's train graph: time against place, and what is to come in words.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { TrainGraph as Graph, GraphEvent } from "../../protocol";
import { t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { useEvery } from "../../ui/hooks";
import { Hint } from "../../ui/lists";
import { listenForGestures } from "../../views/map/gestures";
import { useLayout } from "../context";
import { Chart, Legend, namesWidth } from "./chart";
import { Outlook } from "./outlook";
import { Plot, type Span } from "./plot";
import { printGraph } from "./printing";
import { TimeWindow } from "./time-window";
import { useGraph } from "./use-graph";
import { namesIn } from "./words";

const ZOOM_STEP = 1.6;

/** It is kept while the dispatcher looks at another tab. */
const windows = new WeakMap<object, TimeWindow>();

export function TrainGraph() {
  const { graph, failure } = useGraph();
  if (graph?.lines.length && graph.trains.length > 0) return <LoadedGraph graph={graph} failure={failure} />;
  return <p class="hint graph-absent">{failure ?? t(graph ? "graph-empty" : "graph-loading")}</p>;
}

function LoadedGraph({ graph, failure }: { graph: Graph; failure?: string }) {
  const { session, railway } = useLayout();
  useEvery(1000);
  const times = windows.get(session) ?? new TimeWindow();
  windows.set(session, times);
  const [holder, { width, height }] = useSize();
  const [names, choice] = [useMemo(() => namesIn(railway, graph), [graph]), useSignal<string>()];
  const chosen = graph.trains.find(({ id }) => id === choice.value)?.id;
  const now = (typeof graph.rate === "number" ? railway.signalling.clock.seconds : undefined) ?? graph.now;
  const left = namesWidth(names, width);
  const span = (): Span => times.span(graph, now, width - left);
  const plot = new Plot(graph, { width, height, left, span: span() });

  const move = (share: number) => {
    const [from, to] = span();
    times.show([from + share * (to - from), to + share * (to - from)]);
  };
  const latest = useRef({ plot, span, move });
  latest.current = { plot, span, move };
  useLayoutEffect(() => {
    if (!holder.current) return;
    listenForGestures(holder.current, {
      onTap: ({ x, y }) => (choice.value = latest.current.plot.trainAt([x, y])),
      onHover: () => {},
      onPan: (right) => latest.current.move(-right / (latest.current.plot.right - latest.current.plot.frame.left)),
      onZoom: (factor, { x }) => times.zoom(latest.current.span(), factor, latest.current.plot.x.invert(x)),
    });
  }, []);
  const show = ({ train, time }: GraphEvent) => {
    const [from, to] = span();
    choice.value = train;
    if (!plot.shows(time)) move((time - from) / (to - from) - 0.5);
  };
  const tools = [
    ["back", t("graph-earlier"), () => move(-0.4)],
    ["on", t("graph-later"), () => move(0.4)],
    ["minus", t("zoom-out"), () => times.zoom(span(), 1 / ZOOM_STEP)],
    ["plus", t("zoom-in"), () => times.zoom(span(), ZOOM_STEP)],
    ["fit", t("zoom-fit"), () => times.showAll(graph)],
    ["print", t("print"), () => printGraph(session.title, railway, graph, span())],
  ] as const;
  return (
    <div class="train-graph">
      <div class="graph-tools">
        <Button aria-pressed={times.followsClock} onPress={() => times.follow()}>
          {t("graph-now")}
        </Button>
        {tools.map(([icon, label, action]) => (
          <IconButton key={icon} icon={icon} label={label} caption={false} onPress={action} />
        ))}
        <Legend />
        {failure && <p class="warning">{t("graph-stale", { reason: failure })}</p>}
        {graph.trains.every(({ planned }) => planned.length === 0) && (
          <Hint>{t(typeof graph.rate === "number" ? "graph-no-plan" : "graph-no-clock")}</Hint>
        )}
      </div>
      <div ref={holder} class="graph-holder">
        {width > 0 && <Chart plot={plot} names={names} now={now} chosen={chosen} />}
      </div>
      <Outlook graph={graph} names={names} chosen={choice} show={show} />
    </div>
  );
}

function useSize() {
  const [element, [size, setSize]] = [useRef<HTMLDivElement>(null), useState({ width: 0, height: 0 })];
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setSize(entry.contentRect));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, size] as const;
}
