// Keeps a train graph fresh for as long as it is on show.

import { useEffect, useState } from "preact/hooks";
import { Refusal } from "../../api/client";
import { paced } from "../../model/building/pace";
import type { Change } from "../../model/railway/railway";
import type { TrainGraph } from "../../protocol";
import { t } from "../../text/messages";
import { useLayout } from "../context";

/** The server makes a new one no more often, unless something has been changed. */
const REFRESH_MS = 5000;
const LEAST_INTERVAL_MS = 2000;
const OUTDATING: Change["type"][] = ["welcome", "clockChanged", "serviceChanged", "sessionChanged"];

export interface LiveGraph {
  /** The last that has come. */
  graph?: TrainGraph;
  /** Why there is no newer one. */
  failure?: string;
  refresh(): void;
}

export function useGraph(): LiveGraph {
  const { api, session } = useLayout();
  const [answer, setAnswer] = useState<Omit<LiveGraph, "refresh">>({});
  const [refresh] = useState(() =>
    paced(LEAST_INTERVAL_MS, async () => {
      try {
        setAnswer({ graph: await api.call("GET /layouts/{id}/train-graph") });
      } catch (error) {
        const isTooLarge = error instanceof Refusal && error.problem.code === "too_large";
        const failure = isTooLarge ? t("graph-absent-too-large") : (error as Error).message;
        setAnswer(({ graph }) => ({ graph, failure }));
      }
    }),
  );
  useEffect(() => {
    refresh();
    const timer = setInterval(() => !document.hidden && refresh(), REFRESH_MS);
    const unsubscribe = session.railway.subscribe(({ type }) => OUTDATING.includes(type) && refresh());
    return () => {
      clearInterval(timer);
      unsubscribe();
    };
  }, []);
  return { ...answer, refresh };
}
