import { expect, test } from "vitest";
import { parsePasted } from "./link";

const paste = (text: string) => parsePasted(text, "club.test:8080", "wanted");

test.each(["http://club.test:8080/", "HTTPS://Club.Test:8080/", "club.test:8080/", "club.test:8080", ""])(
  "a link that starts with %j is read",
  (start) => {
    expect(paste(` ${start}#layout=yard&invite=abc\n`)).toEqual({ layout: "yard", invite: "abc" });
  },
);

test("anything else is a token, and another server's link is refused", () => {
  expect(paste("hb_12#34")).toEqual({ layout: "wanted", token: "hb_12#34" });
  expect(() => paste("other.test/#token=abc")).toThrow("another address");
});
