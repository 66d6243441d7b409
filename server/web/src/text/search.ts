// Searching for words, without regard to case or accents.

function plain(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Gives what says whether a text has every word of the search. */
export function matching(search: string): (text: string) => boolean {
  const words = plain(search).split(/\s+/).filter(Boolean);
  return (text) => words.length === 0 || words.every((word) => plain(text).includes(word));
}
