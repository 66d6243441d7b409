// What the desk's panels share with its schematic.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { SchematicView } from "../../views/schematic/schematic-view";
import type { Routing } from "./routing";

export interface OpenDesk {
  view: SchematicView;
  routing: Routing;
  /** Chooses a train, brings it into sight, and opens its panel. */
  showTrain(id: string): void;
}

export const DeskContext = createContext<OpenDesk | undefined>(undefined);

export function useDesk(): OpenDesk {
  const desk = useContext(DeskContext);
  if (!desk) throw new Error("this component needs the desk");
  return desk;
}
