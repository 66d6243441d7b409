// Hands a file to the browser to save.

export function saveFile(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Some browsers read the file only once the member has agreed to save it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
