import { expect, onTestFinished, test, vi } from "vitest";
import { Api } from "./client";

test("while there is an objection, only requests that leave the layout as it is are sent", async () => {
  const fetch = vi.spyOn(globalThis, "fetch").mockImplementation(async () => Response.json({}));
  onTestFinished(() => fetch.mockRestore());
  const api = new Api("token", "yard");
  api.objection = () => ({ code: "in_the_past", detail: "the past is on show" });

  const stopAll = api.call("POST /layouts/{id}/commands", { body: { type: "stopAll" } });
  await expect(stopAll).rejects.toThrow("This is the past");
  await expect(api.call("DELETE /layouts/{id}")).rejects.toThrow("This is the past");
  await api.call("GET /layouts/{id}");
  await api.call("DELETE /layouts/{id}", { id: "other" });
  expect(fetch.mock.calls.map(([address, options]) => `${options?.method} ${address}`)).toEqual([
    "GET /api/v1/layouts/yard",
    "DELETE /api/v1/layouts/other",
  ]);
});
