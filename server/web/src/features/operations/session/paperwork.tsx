// Manifests and switch lists on paper, each on a sheet of its own.

import type { ComponentChildren } from "preact";
import { timeOfDay } from "../../../model/railway/fast-clock";
import { type Call, callsByLocation, callsOf } from "../../../model/railway/manifest";
import type { Railway } from "../../../model/railway/railway";
import { carRemark, fullSpotName, locationName, nameOfVehicle, spotName } from "../../../model/words/operations";
import type { ServiceJob, Session } from "../../../protocol";
import { dotted, t } from "../../../text/messages";
import { print } from "../../../ui/print";

export function printManifests(railway: Railway, jobs: ServiceJob[]): void {
  print(
    jobs.map((job) => (
      <Sheet
        key={job.id}
        railway={railway}
        title={t("manifest-of", { name: job.name })}
        remark={dotted(nameOfVehicle(railway, job.engine), job.memberName)}
      >
        {callsOf(job).map((call, index) => (
          <CallTable key={index} railway={railway} title={locationName(railway, call.location)} call={call} />
        ))}
      </Sheet>
    )),
  );
}

export function printSwitchLists(railway: Railway, session: Session): void {
  print(
    [...callsByLocation(session)].map(([location, visits]) => (
      <Sheet key={location} railway={railway} title={t("switch-list-of", { name: locationName(railway, location) })}>
        {visits.map(({ job, call }, index) => (
          <CallTable key={index} railway={railway} title={job.name} call={call} />
        ))}
      </Sheet>
    )),
  );
}

interface Titled {
  railway: Railway;
  title: string;
}

function Sheet({ railway, title, remark, children }: Titled & { remark?: string; children: ComponentChildren }) {
  return (
    <article>
      <h1>{title}</h1>
      <p>{dotted(t("session-number", { number: railway.operations.session?.number ?? 0 }), remark)}</p>
      {children}
    </article>
  );
}

function CallTable({ railway, title, call: { due, lines } }: Titled & { call: Call }) {
  return (
    <section>
      <h2>{dotted(title, typeof due === "number" && t("manifest-departs", { time: timeOfDay(due) }))}</h2>
      {lines.length === 0 ? (
        <p>{t("manifest-no-work")}</p>
      ) : (
        <table>
          <thead>
            <tr>
              <th>{t("paper-work")}</th>
              <th>{t("wagon")}</th>
              <th>{dotted(t("column-type"), t("column-load"))}</th>
              <th>{t("paper-from")}</th>
              <th>{t("column-to")}</th>
            </tr>
          </thead>
          <tbody>
            {lines.map(({ kind, move, done }, index) => (
              <tr key={index}>
                <td>{`${done ? "☑" : "☐"} ${t(`paper-${kind}`)}`}</td>
                <th>{nameOfVehicle(railway, move.vehicle)}</th>
                <td>{carRemark(railway, move.vehicle)}</td>
                <td>{kind === "pick-up" && move.from && spotName(railway, move.from)}</td>
                <td>{(kind === "pick-up" ? fullSpotName : spotName)(railway, move.to)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
