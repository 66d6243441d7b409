// The roads with their cars, level crossings and races, as the server last described them.

import type { CarState, Event, Frame, LevelCrossing, Race, RoadGraph, State } from "../../protocol";
import { Stopwatch } from "./stopwatch";

/** How long the server holds a new race on its grid. */
const COUNTDOWN_S = 3;

export class Traffic {
  /** They are fetched, so they may lag behind the rest. It is another list after each change. */
  roads: readonly RoadGraph[] = [];

  #cars = new Map<string, CarState>();
  #byHandle = new Map<number, CarState>();
  #crossings = new Map<string, LevelCrossing>();
  #races = new Map<string, Race>();
  /** The layout's clock, which runs on between frames: cars that wait on a grid are in none. */
  readonly #clock = new Stopwatch();
  #tickRate = 30;
  #paused = false;

  /** By id. Frames keep `speed` up to date, but not a car's place. */
  get cars(): ReadonlyMap<string, CarState> {
    return this.#cars;
  }

  /** By id. It is another map whenever they have been made, moved or removed. */
  get crossings(): ReadonlyMap<string, LevelCrossing> {
    return this.#crossings;
  }

  /** By the road's objId. */
  get races(): ReadonlyMap<string, Race> {
    return this.#races;
  }

  road(objId: string | null | undefined): RoadGraph | undefined {
    return this.roads.find((road) => road.objId === objId);
  }

  /** In seconds; negative during the countdown. */
  timeOf({ startTick, secondsBefore = 0 }: Race): number {
    return secondsBefore + this.#clock.seconds - startTick / this.#tickRate;
  }

  welcome({ tick, paused, cars = [], crossings = [], races = [] }: State, tickRate: number): void {
    this.#cars = new Map(cars.map((car) => [car.id, car]));
    this.#byHandle = new Map(cars.map((car) => [car.handle, car]));
    this.#crossings = new Map(crossings.map((crossing) => [crossing.id, crossing]));
    this.#races = new Map(races.map((race) => [race.road, race]));
    this.#tickRate = tickRate;
    this.#paused = paused;
    this.#setClock(tick / tickRate);
  }

  applyFrame({ tick, movers }: Frame): void {
    this.#setClock(tick / this.#tickRate);
    for (const { handle, speed } of movers) {
      const car = this.#byHandle.get(handle);
      if (car) car.speed = speed;
    }
  }

  applyEvent(event: Event): void {
    switch (event.type) {
      case "carEntered":
      case "carChanged":
        this.#forgetHandle(event.car.id);
        this.#cars.set(event.car.id, event.car);
        this.#byHandle.set(event.car.handle, event.car);
        break;
      case "carLeft":
      case "carRemoved":
        this.#forgetHandle(event.car);
        this.#cars.delete(event.car);
        break;
      case "carLapped":
        Object.assign(this.#cars.get(event.car) ?? {}, { laps: event.laps });
        break;
      case "raceChanged":
        this.#changeRace(event.race);
        break;
      case "raceEnded":
        this.#races.delete(event.road);
        break;
      case "crossingsChanged":
        this.#crossings = new Map(event.crossings.map((crossing) => [crossing.id, crossing]));
        break;
      case "barriersChanged":
        Object.assign(this.#crossings.get(event.crossing) ?? {}, { closed: event.closed });
        break;
      case "pauseChanged":
        this.#paused = event.paused;
        this.#setClock(this.#clock.seconds);
        break;
    }
  }

  #changeRace(race: Race): void {
    const isNew = race.startTick !== this.#races.get(race.road)?.startTick;
    if (isNew) this.#setClock(race.startTick / this.#tickRate - (race.secondsBefore ? 0 : COUNTDOWN_S));
    this.#races.set(race.road, race);
  }

  #forgetHandle(id: string): void {
    const car = this.#cars.get(id);
    if (car) this.#byHandle.delete(car.handle);
  }

  #setClock(seconds: number): void {
    this.#clock.set(seconds, !this.#paused);
  }
}
