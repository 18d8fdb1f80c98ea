// One file, as Spark takes a while to start.

import { afterAll, describe } from "vitest";
import { testCells } from "./cells";
import { testModels } from "./models";
import { engine } from "./support";
import { testTexts } from "./texts";

afterAll(() => engine.stop());

describe("models", testModels);
describe("cells", testCells);
describe("texts", testTexts);
