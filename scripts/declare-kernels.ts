// Declares the core's exports for the bindings, so that each signature and constant is written once.

import { type Element, Enum, EnumValue, type File, FunctionPrototype, type Program } from "assemblyscript";

declare function i64_low(value: unknown): number;

/** What `assembly/<part>.ts` exports. */
export function exportsOf(program: Program, part: string): [string, Element][] {
  const collect = (file: File): [string, Element][] => [
    ...(file.exports ?? []),
    ...(file.exportsStar ?? []).flatMap(collect),
  ];
  return collect(program.filesByName.get(`assembly/${part}`) as File);
}

/** Functions become the interface `name`, and `const enum`s become constants. */
export function declare(name: string, elements: readonly [string, Element][]): string {
  const methods: string[] = [];
  const enums: string[] = [];
  for (const [key, element] of elements) {
    if (element instanceof FunctionPrototype) {
      const { parameters, returnType } = element.functionTypeNode;
      const list = parameters.map(
        ({ name, type }) => `${name.text}: ${type.range.toString() === "bool" ? "boolean" : "number"}`,
      );
      // A `bool` result arrives as 0 or 1.
      methods.push(
        `  ${key}(${list.join(", ")}): ${returnType.range.toString() === "void" ? "void" : "number"};`,
      );
    } else if (element instanceof Enum) {
      const members = [...(element.members ?? [])].flatMap(([member, value]) =>
        value instanceof EnumValue ? [`${member}: ${i64_low(value.constantIntegerValue)}`] : [],
      );
      enums.push(`export const ${key} = { ${members.join(", ")} } as const;`);
    }
  }
  return [`export interface ${name} {`, ...methods, "}", ...enums, ""].join("\n");
}
