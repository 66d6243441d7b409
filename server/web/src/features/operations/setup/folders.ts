// Finds JMRI's operations files in a folder that has been dropped.

import { isOperationsFile } from "./business-files";

/** A whole profile may be dropped, and so may a home folder by mistake. */
const MOST_FOLDERS = 300;

/** The set that is nearest to the top, since JMRI keeps its backups in folders below it. */
export async function operationsFilesIn(folders: FileSystemDirectoryEntry[]): Promise<File[]> {
  const waiting = [...folders];
  for (const [index, folder] of waiting.entries()) {
    if (index >= MOST_FOLDERS) break;
    const entries = await entriesOf(folder);
    const found = entries.filter((entry) => entry.isFile && isOperationsFile(entry)) as FileSystemFileEntry[];
    if (found.length > 0) return Promise.all(found.map((entry) => new Promise<File>(entry.file.bind(entry))));
    waiting.push(...(entries.filter((entry) => entry.isDirectory) as FileSystemDirectoryEntry[]));
  }
  return [];
}

/** A reader gives them a batch at a time. */
async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, entries]: [FileSystemDirectoryReader, FileSystemEntry[]] = [folder.createReader(), []];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}
