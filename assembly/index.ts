// The build makes one binary of all these, and one of each list, so that a bundle with only trees stays small.

export * from "./essentials";
export * from "./extras";
