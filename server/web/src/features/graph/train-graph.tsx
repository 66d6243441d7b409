export function TrainGraph() {
  return null;
}
