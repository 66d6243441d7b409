// Knows the files that describe a railway's business: JMRI's operations files or their zip, an engine roster, a CSV.

import { rootOf } from "../../markup";

export interface BusinessFile {
  file: File;
  /** Whether it is JMRI's whole set, from which a layout can be drawn. */
  isSet: boolean;
}

const OPERATIONS_FILE = /(^|[/\\])Operations[^/\\]*\.xml$/i;
const ROSTER_ROOTS = ["roster-config", "locomotive-config", "operations-config"];

export function isOperationsFile({ name }: { name: string }): boolean {
  return OPERATIONS_FILE.test(name);
}

/** The server takes one file, so a set's loose files are zipped. */
export async function businessFileAmong(files: File[]): Promise<BusinessFile | undefined> {
  const loose = files.filter(isOperationsFile);
  if (loose.length > 1 || /Location/i.test(loose[0]?.name ?? "")) return { file: await zipped(loose), isSet: true };
  const file = loose[0] ?? files[0];
  if (!file) return undefined;
  if (/\.csv$/i.test(file.name)) return { file, isSet: false };
  // A folder cannot be read.
  const start = await file
    .slice(0, 2)
    .text()
    .catch(() => "");
  if (start === "PK") return (await namesIn(file)).some(isOperationsFile) ? { file, isSet: true } : undefined;
  return ROSTER_ROOTS.includes((await rootOf(file)) ?? "") ? { file, isSet: false } : undefined;
}

const bytesOf = async (file: File) => new Uint8Array(await file.arrayBuffer());

async function zipped(files: File[]): Promise<File> {
  const { zipSync } = await import("fflate");
  const entries = await Promise.all(files.map(async (file) => [file.name, await bytesOf(file)] as const));
  return new File([zipSync(Object.fromEntries(entries))], "operations.zip");
}

/** Nothing is unpacked. */
async function namesIn(zip: File): Promise<{ name: string }[]> {
  const { unzipSync } = await import("fflate");
  const entries: { name: string }[] = [];
  try {
    unzipSync(await bytesOf(zip), { filter: (entry) => entries.push(entry) < 0 });
  } catch {
    // It is then taken for a plan, and the server says what is wrong with it.
  }
  return entries;
}
