// The graph and the timetable on paper.

import { timeOfDay } from "../../model/railway/fast-clock";
import type { Railway } from "../../model/railway/railway";
import type { TrainGraph } from "../../protocol";
import { dotted, t } from "../../text/messages";
import { formatNumber } from "../../text/units";
import { print } from "../../ui/print";
import { Chart, EventWords, Legend, namesWidth } from "./chart";
import { Plot, type Span } from "./plot";
import { mannerText, rowName, type Table } from "./tables";
import { namesIn } from "./words";

/** In pixels: what both A4 and Letter have room for when they lie on their sides. */
const PAPER = { width: 960, height: 590 };

export function printGraph(title: string, railway: Railway, graph: TrainGraph, span: Span): void {
  const names = namesIn(railway, graph, "paper");
  const plot = new Plot(graph, { ...PAPER, left: namesWidth(names, PAPER.width), span });
  const events = graph.events.filter(({ time, until }) => time <= span[1] && (until ?? graph.until) >= span[0]);
  print(
    <article class="printed-graph">
      <h1>{dotted(title, span.map(timeOfDay).join("–"))}</h1>
      <Chart plot={plot} names={names} now={graph.now} />
      <Legend />
      {events.length > 0 && <h2>{t("graph-events")}</h2>}
      <ul class="printed-events">
        {events.map((event, index) => (
          <li key={index}>
            <time>{timeOfDay(event.time)}</time> <EventWords graph={graph} names={names} event={event} />
          </li>
        ))}
      </ul>
    </article>,
  );
}

export function printTimetable(title: string, railway: Railway, tables: Table[]): void {
  print(
    <article class="printed-timetable">
      <h1>{t("timetable-of", { name: title })}</h1>
      <div>
        {tables.map(({ key, name, engine, saved }) => (
          <section key={key}>
            <h2>{name}</h2>
            <p>{dotted(engine, mannerText(saved))}</p>
            <table class="figures">
              <thead>
                <tr>
                  <th>{t("timetable-stop")}</th>
                  <th>{t("field-departure")}</th>
                  {saved.manner && <th>{t("field-dwell")}</th>}
                </tr>
              </thead>
              <tbody>
                {saved.rows.map((row, index) => (
                  <tr key={index}>
                    <td>{rowName(railway, row.place)}</td>
                    <th>{row.departure || "–"}</th>
                    {saved.manner && <td>{formatNumber(row.dwell ?? 0)}</td>}
                  </tr>
                ))}
              </tbody>
            </table>
          </section>
        ))}
      </div>
    </article>,
  );
}
