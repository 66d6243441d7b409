// Ties components to what changes outside them.

import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { showError } from "./toasts";

/** Renders the component again whenever one of these has changed. They must be the same ones each time. */
export function useUpdates(...sources: { subscribe(listener: () => void): () => void }[]): void {
  const render = useRender();
  useLayoutEffect(() => {
    const ends = sources.map((source) => source.subscribe(render));
    return () => {
      for (const end of ends) end();
    };
  }, []);
}

/** The same, but only when what `read` gives has changed. */
export function useWatched<Value>(source: { subscribe(listener: () => void): () => void }, read: () => Value): Value {
  const [value, setValue] = useState(read);
  useLayoutEffect(() => {
    setValue(read());
    return source.subscribe(() => setValue(read()));
  }, []);
  return value;
}

/** For a clock or a stopwatch, which run on with no event. */
export function useEvery(milliseconds: number): void {
  const render = useRender();
  useEffect(() => {
    const timer = setInterval(render, milliseconds);
    return () => clearInterval(timer);
  }, [milliseconds]);
}

export function useRender(): () => void {
  const [, setCount] = useState(0);
  return useCallback(() => setCount((count) => count + 1), []);
}

/** The last answer, and what asks again. It asks at first and when `inputs` change, and shows why if that fails. */
export function useLoaded<Value>(load: () => Promise<Value>, inputs: unknown[] = []) {
  const [loaded, setLoaded] = useState<{ value: Value }>();
  const asked = useRef(0);
  const reload = async () => {
    const turn = ++asked.current;
    try {
      const value = await load();
      if (turn === asked.current) setLoaded({ value });
    } catch (error) {
      if (turn === asked.current) showError(error);
    }
  };
  useLayoutEffect(() => {
    void reload();
    return () => {
      asked.current++;
    };
  }, inputs);
  return [loaded?.value, reload] as const;
}
