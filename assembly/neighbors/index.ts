export { createPoints, setAxis } from "./points";
export { createNeighborSearch, listNeighbors, searchNextLeaf } from "./search";
