import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { businessFileAmong } from "./business-files";
import { operationsFilesIn } from "./folders";

const file = (name: string, text = "<operations-config/>") => new File([text], name);
const zip = (name: string) => new File([zipSync({ [name]: strToU8("<a/>") })], "some.zip");

test("a set's loose files are zipped, without the others", async () => {
  const names = ["OperationsCarRoster.xml", "OperationsLocationRoster.xml"];
  const found = await businessFileAmong(["manifest.txt", ...names].map((name) => file(name)));
  const bytes = new Uint8Array((await found?.file.arrayBuffer()) ?? []);
  expect([found?.isSet, Object.keys(unzipSync(bytes))]).toEqual([true, names]);
});

test.each([
  ["JMRI's zip", zip("club/operations/OperationsCarRoster.xml"), true],
  ["a CSV", file("Cars.CSV", "Number,Road"), false],
  ["a roster", file("roster.xml", '<?xml version="1.0"?><!-- <a> --><roster-config/>'), false],
  ["a zipped plan", zip("plan.xtc"), undefined],
  ["a broken zip", file("some.zip", "PK and no more"), undefined],
  ["a scene", file("module.x3d", "<X3D/>"), undefined],
])("%s is known for what it is", async (_, given, isSet) => {
  expect((await businessFileAmong([given]))?.isSet).toBe(isSet);
});

test("in a dropped folder, the set is preferred to its backups", async () => {
  const leaf = (name: string, text: string) => ({
    name,
    isFile: true,
    file: (give: (it: File) => void) => give(file(name, text)),
  });
  const folder = (...entries: object[]) => ({
    isDirectory: true,
    createReader: () => ({ readEntries: (give: (batch: object[]) => void) => give(entries.splice(0, 1)) }),
  });
  const set = folder(
    folder(leaf("Operations.xml", "backup")),
    leaf("notes.txt", ""),
    leaf("Operations.xml", "present"),
  );
  const found = await operationsFilesIn([folder(folder(), set) as unknown as FileSystemDirectoryEntry]);
  expect(await Promise.all(found.map((it) => it.text()))).toEqual(["present"]);
});
