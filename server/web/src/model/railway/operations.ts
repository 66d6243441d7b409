// The locations, the services, the operating session and its robots, as the server last described them.

import type { Event, Location, Robot, Service, ServiceJob, Session, State, VehicleRecord } from "../../protocol";

/** What stands for a job's id where a robot works the switch list. */
export const SWITCH_LIST_JOB = "(list)";

export class Operations {
  /** The one that is being held, or else the last. */
  session: Session | undefined;
  /** By id. They are fetched only on a layout too large to watch whole, to name the vehicles that are out of view. */
  records: ReadonlyMap<string, VehicleRecord> = new Map();

  #locations = new Map<string, Location>();
  #services = new Map<string, Service>();
  #robots = new Map<string, Robot>();

  get locations(): ReadonlyMap<string, Location> {
    return this.#locations;
  }

  get services(): ReadonlyMap<string, Service> {
    return this.#services;
  }

  /** By the id of the job. */
  get robots(): ReadonlyMap<string, Robot> {
    return this.#robots;
  }

  /** The session, until it has ended. */
  get running(): Session | undefined {
    return this.session?.report ? undefined : this.session;
  }

  job(id: string | null | undefined): ServiceJob | undefined {
    return this.session?.jobs.find((job) => job.id === id);
  }

  welcome({ locations = [], services = [], session, robots = {} }: State): void {
    this.#locations = new Map(locations.map((location) => [location.id, location]));
    this.#services = new Map(services.map((service) => [service.id, service]));
    this.#robots = new Map(Object.entries(robots));
    this.session = session ?? undefined;
  }

  applyEvent(event: Event): void {
    switch (event.type) {
      case "locationChanged":
        this.#locations.set(event.location.id, event.location);
        break;
      case "locationRemoved":
        this.#locations.delete(event.location);
        break;
      case "serviceChanged":
        this.#services.set(event.service.id, event.service);
        break;
      case "serviceRemoved":
        this.#services.delete(event.service);
        break;
      case "sessionChanged":
        this.session = event.session;
        break;
      case "jobChanged":
        this.session &&= {
          ...this.session,
          jobs: this.session.jobs.map((job) => (job.id === event.job.id ? event.job : job)),
        };
        break;
      case "robotChanged":
        if (event.robot) this.#robots.set(event.job, event.robot);
        else this.#robots.delete(event.job);
        break;
    }
  }
}
