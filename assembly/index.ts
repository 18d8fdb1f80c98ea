// The build makes one binary of all these, and one of each list, so that a bundle has only the parts that it uses.

export * from "./essentials";
export * from "./extras";
export * from "./growth";
export * from "./serving";
