// Ids and names for what a member adds.

/** An id made from a name, and numbered if it is taken. */
export function freeId(name: string, taken: string[]): string {
  const stem = (name.toLowerCase().match(/[a-z0-9]+/g) ?? ["own"]).join("-").slice(0, 48);
  let id = stem;
  for (let number = 2; taken.includes(id); number++) id = `${stem}-${number}`;
  return id;
}

/** For what needs an id that nobody else will choose at the same moment. */
export function randomId(stem: string): string {
  return `${stem}-${Math.random().toString(36).slice(2, 8)}`;
}

export function freeName(stem: string, taken: ReadonlySet<unknown>): string {
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem} ${number}`;
  return name;
}
