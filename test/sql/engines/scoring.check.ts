// One file, as Spark takes a while to start.

import { afterAll, describe } from "vitest";
import { testCells } from "./cells";
import { testImported } from "./imported";
import { testModels } from "./models";
import { testSizes } from "./sizes";
import { engine } from "./support";
import { testTexts } from "./texts";

afterAll(() => engine.stop());

describe("models", testModels);
describe("models from Python", testImported);
describe("cells", testCells);
describe("texts", testTexts);
describe("sizes", testSizes);
