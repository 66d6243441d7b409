import { readdirSync, readFileSync } from "node:fs";
import { FluentResource } from "@fluent/bundle";
import { afterEach, expect, test } from "vitest";
import { COMMANDS } from "../protocol/commands";
import { chosenLanguage } from "./language";
import { isMessage, loadLanguage, t } from "./messages";
import { chosenLength, chosenSpeed, formatDuration, formatLength, formatSpeed } from "./units";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");

const sourceOf = (language: string) =>
  readdirSync(new URL("catalogues", import.meta.url), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(`${language}.ftl`))
    .map((file) => read(`catalogues/${file}`))
    .join("\n");

/** Each message's variables, by its id. */
function catalogue(name: string): Record<string, string[]> {
  const source = sourceOf(name);
  const { body } = new FluentResource(source);
  // Fluent passes over a message that it cannot read.
  expect(body.map(({ id }) => id)).toEqual(source.match(/^[a-z][\w-]*(?= =)/gim));
  expect(new Set(body.map(({ id }) => id)).size).toBe(body.length);
  const variablesOf = (message: unknown) =>
    [...new Set(JSON.stringify(message).match(/(?<="var","name":")\w+/g))].sort();
  return Object.fromEntries(body.map((message) => [message.id, variablesOf(message)]));
}

afterEach(() => {
  chosenLanguage.value = chosenLength.value = chosenSpeed.value = undefined;
  return loadLanguage();
});

test("German has every text, American has no others, and each has the same variables", () => {
  const british = catalogue("en-GB");
  expect(catalogue("de")).toEqual(british);
  expect(british).toMatchObject(catalogue("en-US"));
});

test("the American texts have no British words left", () => {
  const own = catalogue("en-US");
  const kept = new FluentResource(sourceOf("en-GB")).body.filter(({ id }) => !(id in own));
  const words = /\b(wagon|shunt|railway|colour|metre|bogie|sleeper|goods|lorry|buffer)/i;
  const textOf = (value: unknown) => JSON.stringify(value).replace(/"name":"\w+"/g, "");
  expect(kept.filter(({ value }) => words.test(textOf(value))).map(({ id }) => id)).toEqual([]);
});

test("every text is used", () => {
  const files = readdirSync(new URL("..", import.meta.url), { recursive: true, encoding: "utf8" });
  const source = files
    .filter((file) => /(?<!\.test|ids|generated)\.tsx?$/.test(file))
    .map((file) => read(`../${file}`))
    .join();
  const made = [...source.matchAll(/`([a-z-]*)\$\{\w[^`}]*\}([a-z-]*)`/g)].filter(
    ([, start, end]) => start?.endsWith("-") || end?.startsWith("-"),
  );
  const isMade = (id: string) => made.some(([, start = "", end = ""]) => id.startsWith(start) && id.endsWith(end));
  expect(Object.keys(catalogue("en-GB")).filter((id) => !source.includes(`"${id}"`) && !isMade(id))).toEqual([]);
});

test("the history has words for every stored command", () => {
  expect(Object.entries(COMMANDS).filter(([type, { isStored }]) => isStored && !isMessage(`did-${type}`))).toEqual([]);
});

test("words, numbers and units follow the member's choices", async () => {
  const sample = () => [
    t("wagons"),
    t("pieces", { count: 1200 }),
    formatLength(21.997296619999997, 1),
    formatSpeed(-10),
  ];
  expect(sample()).toEqual(["Wagons", "1,200 pieces", "22 m", "36 km/h"]);
  [chosenLanguage.value, chosenLength.value, chosenSpeed.value] = ["en-US", "feet", "mph"];
  await loadLanguage();
  expect(sample()).toEqual(["Cars", "1,200 pieces", "72.2 ft", "22 mph"]);
  chosenLanguage.value = "de";
  await loadLanguage();
  expect([...sample(), formatDuration(65.3, 2)]).toEqual([
    "Wagen",
    "1.200 Gleisstücke",
    "72,2 ft",
    "22 mph",
    "1:05,30",
  ]);
});
