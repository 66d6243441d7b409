import { expect, test } from "vitest";
import { LENGTH_UNITS } from "../../text/units";
import { axlesAsText, parseAxles } from "./axles";

const { metres, feet } = LENGTH_UNITS;
const offsets = (text: string, unit = metres) => parseAxles(text, unit).map(({ offset }) => offset);

test("axles go to text and back, with their bogies", () => {
  const axles = parseAxles("1.5 + 3, 6 9+10.5", metres);
  expect(axles.map(({ bogie }) => bogie)).toEqual([0, 0, undefined, 2, 2]);
  expect(axlesAsText(axles, metres)).toBe("1.5+3; 6; 9+10.5");
  for (const text of ["two", "1+"]) expect(() => offsets(text)).toThrow("not a distance");
});

test.each(["1,5 7,5", "1,5; 7,5", "1,5, 7,5", "1.5, 7.5", " 1.5;7.5 "])("%s is two axles", (text) => {
  expect(offsets(text)).toEqual([1.5, 7.5]);
});

test.each(["2,6", "1,5,7,5", "1.5,7.5"])("%s could be read in two ways, and is refused", (text) => {
  expect(() => offsets(text)).toThrow("one distance or several");
});

test("feet become metres", () => {
  expect(offsets("10 20", feet)).toEqual([3.048, 6.096]);
});
