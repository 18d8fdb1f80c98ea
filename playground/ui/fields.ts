// Labelled controls. Each reports a change, and shows the value that it is given: none holds a choice of its own.

import { grouped } from "../../bindings/base/text.js";
import type { Part } from "../page.js";
import { keyOf } from "../shared/requests.js";
import { element, errorLine, setText, whenUnequal } from "./dom.js";

export type Choices<T> = readonly (readonly [value: T, words: string])[];

interface NumberRange {
  readonly min: number;
  readonly max: number;
  readonly allowsFractions?: boolean;
  /** What an empty field means, which makes it valid. */
  readonly placeholder?: string;
}

let fieldCount = 0;

export function selectField<T>(label: string, onChange: (value: T) => void): Part<[Choices<T>, T]> {
  const select = element("select");
  const list = whenUnequal((choices: Choices<T>) => {
    select.replaceChildren(...choices.map(([, words]) => new Option(words)));
    select.onchange = () => onChange(choices[select.selectedIndex][0]);
  });
  return {
    node: field(label, select),
    show(choices, value) {
      list(choices);
      const key = keyOf(value);
      const position = choices.findIndex(([each]) => keyOf(each) === key);
      if (select.selectedIndex !== position) select.selectedIndex = position;
    },
  };
}

/** Reports `NaN` for an invalid number, and `null` for a field that may be empty and is. */
export function numberField(
  label: string,
  onChange: (value: number | null) => void,
): Part<[value: number | null, NumberRange]> {
  const input = element("input", { type: "number" });
  const error = errorLine();
  const read = (): number | null =>
    !input.validity.valid ? Number.NaN : input.value ? input.valueAsNumber : null;
  input.oninput = () => onChange(read());
  const node = field(label, input, error);
  error.id = `${input.id}-error`;
  input.setAttribute("aria-describedby", error.id);
  return {
    node,
    show(value, { min, max, allowsFractions = false, placeholder = "" }) {
      Object.assign(input, {
        min,
        max,
        placeholder,
        required: !placeholder,
        step: allowsFractions ? "any" : 1,
      });
      if (!Object.is(value, read())) input.value = Number.isNaN(value) ? "" : String(value ?? "");
      const isInvalid = !input.validity.valid || Number.isNaN(value);
      input.ariaInvalid = String(isInvalid);
      const kind = allowsFractions ? "number" : "whole number";
      setText(error, isInvalid ? `Enter a ${kind} from ${min} to ${grouped(max)}.` : "");
    },
  };
}

export function sliderField(
  label: string,
  onChange: (value: number) => void,
): Part<[value: number, NumberRange]> {
  const input = element("input", { type: "range" });
  const figure = element("span", { ariaHidden: "true" });
  input.oninput = () => onChange(input.valueAsNumber);
  const node = field(label, input);
  node.classList.add("wide");
  node.append(element("div", { className: "slider" }, input, figure));
  return {
    node,
    show(value, { min, max }) {
      Object.assign(input, { min, max, value });
      setText(figure, String(value));
    },
  };
}

export function checkField(label: string, onChange: (isTicked: boolean) => void): Part<[boolean]> {
  const box = element("input", { type: "checkbox" });
  box.onchange = () => onChange(box.checked);
  return {
    node: element("label", { className: "check" }, box, label),
    show(isTicked) {
      box.checked = isTicked;
    },
  };
}

/** Texts between semicolons, since a comma may be a decimal mark. It reports when the user has finished typing. */
export function listField(
  label: string,
  example: string,
  onChange: (texts: string[]) => void,
): Part<[readonly string[]]> {
  const input = element("input", {
    type: "text",
    placeholder: `such as ${example}`,
    autocapitalize: "off",
    spellcheck: false,
  });
  input.onchange = () =>
    onChange(
      input.value
        .split(";")
        .map((text) => text.trim())
        .filter(Boolean),
    );
  const write = whenUnequal((texts: readonly string[]) => {
    input.value = texts.join("; ");
  });
  return { node: field(label, input), show: write };
}

function field(label: string, control: HTMLElement, ...below: Node[]): HTMLElement {
  control.id = `field-${fieldCount++}`;
  return element(
    "div",
    { className: "field" },
    element("label", { htmlFor: control.id }, label),
    control,
    ...below,
  );
}
