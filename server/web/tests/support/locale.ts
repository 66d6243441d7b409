// The unit tests' browser is in Ireland, which has British words and metric units.

import { vi } from "vitest";

vi.stubGlobal("navigator", { languages: ["en-IE"] });
