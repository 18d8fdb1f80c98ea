// The two passes of `fitFiles`, as jobs. Files stream in, so their tasks are async and run on a process's main thread.

import { sum } from "../../../bindings/base/arrays.js";
import { resolveOptions } from "../../../bindings/base/options.js";
import { arrayOf, aString, instanceOf, rule, shape, wholeNumber } from "../../../bindings/base/rules.js";
import { LIMITS } from "../../../bindings/data/limits.js";
import { aClassList, aSavedSchema, noClasses } from "../../../bindings/data/saved-rules.js";
import { Forest } from "../../../bindings/models/ensembles/forest.js";
import { checkFields } from "../checks/rules.js";
import { type FileFacts, type FileHost, READING_RULES } from "./reading.js";
import { growOnSample, type SampleInput } from "./sample.js";
import { type Survey, type SurveyInput, surveyFiles } from "./survey.js";

export interface FileJob<Input extends object = never, Result = unknown> {
  readonly name: string;
  /** What a worker demands of the input. */
  check(input: Input): void;
  run(input: Input, task: number, host: FileHost): Promise<Result>;
}

export const aForest = instanceOf(Forest as never, "a random forest or extra trees");
const aCount = wholeNumber(0, Number.MAX_SAFE_INTEGER);

export const SURVEY_JOB: FileJob<SurveyInput, Survey> = {
  name: "survey",
  check(input) {
    checkFields("its input", input, { forest: aForest, paths: arrayOf(aString) });
    resolveOptions("fitFiles", READING_RULES, input.reading);
  },
  run: (input, _, host) => surveyFiles(input, host),
};

export const SAMPLE_JOB: FileJob<SampleInput, Forest> = {
  name: "sample",
  check(input) {
    checkFields("its input", input, { forest: aForest, treesPerSample: wholeNumber(1) });
    resolveOptions("fitFiles", READING_RULES, input.reading);
    checkFields("its survey", input.survey, {
      files: arrayOf(shape<FileFacts>({ path: aString, bytes: aCount, rowCount: aCount })),
      schema: aSavedSchema,
      target: rule("a field", (field) => aSavedSchema.accepts({ hasNames: true, fields: [field] })),
      classes: input.forest.task === "classification" ? aClassList : noClasses,
    });
    const rowCount = sum(input.survey.files.map((file) => file.rowCount));
    checkFields("its input", input, { sampleSize: wholeNumber(1, Math.min(rowCount, LIMITS.rows)) });
  },
  run: growOnSample,
};

export const FILE_JOBS: readonly FileJob[] = [SURVEY_JOB, SAMPLE_JOB];
