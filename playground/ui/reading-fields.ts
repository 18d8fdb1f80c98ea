import type { Part } from "../page.js";
import type { Fault } from "../shared/fault.js";
import { READING_OPTIONS, type ReadingOption } from "../shared/options.js";
import type { ReadingOptions } from "../shared/requests.js";
import { element, errorLine, setText } from "./dom.js";
import { listField, selectField } from "./fields.js";

/**
 * A fault's message, and below it the controls for some options. A control shows if it is `offered`, if it is set, or
 * if the message names it, and then it is marked.
 */
export function readingFields(
  names: readonly ReadingOption[],
  onChange: (name: ReadingOption, value: unknown) => void,
): Part<[options: ReadingOptions, fault: Fault | null, offered: readonly string[]]> {
  const error = errorLine();
  const fields = names.map((name) => optionField(name, (value) => onChange(name, value)));
  return {
    node: element(
      "div",
      {},
      error,
      element("div", { className: "fields" }, ...fields.map(({ node }) => node)),
    ),
    show(options, fault, offered) {
      setText(error, fault?.message ?? "");
      names.forEach((name, i) => {
        const isNamed = fault?.options.includes(name) ?? false;
        fields[i].show(options[name]);
        fields[i].node.classList.toggle("named", isNamed);
        fields[i].node.hidden = !isNamed && !offered.includes(name) && options[name] === undefined;
      });
    },
  };
}

function optionField(name: ReadingOption, onChange: (value: unknown) => void): Part<[unknown]> {
  const { label, choices } = READING_OPTIONS[name];
  if (choices) {
    const { node, show } = selectField(label, onChange);
    return { node, show: (value) => show(choices, value) };
  }
  const { node, show } = listField(label, "unknown; -999", (texts) =>
    onChange(texts.length > 0 ? texts : undefined),
  );
  return { node, show: (texts) => show((texts ?? []) as string[]) };
}
