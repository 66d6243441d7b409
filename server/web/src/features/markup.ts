// A look into an XML file, to tell what kind it is.

/** Enough for any comments before the root. */
const HEAD_BYTES = 65_536;

/** A file's tags and numbers, which are ASCII in any encoding once zeros are left out. Only the server decodes text. */
export async function markupOf(file: Blob): Promise<string> {
  return (await file.text()).replaceAll("\0", "").replace(/<!--[\s\S]*?(-->|$)/g, "");
}

/** The name of its first element, in lower case. */
export async function rootOf(file: Blob): Promise<string | undefined> {
  // A folder cannot be read.
  const head = await markupOf(file.slice(0, HEAD_BYTES)).catch(() => "");
  return head.match(/<([a-z][\w.:-]*)/i)?.[1]?.toLowerCase();
}
