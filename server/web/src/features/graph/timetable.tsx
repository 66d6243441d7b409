export function Timetable() {
  return null;
}
