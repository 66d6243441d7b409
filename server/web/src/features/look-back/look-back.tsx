export function LookBack() {
  return null;
}
