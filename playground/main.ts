import { Page } from "./page.js";
import { columnsPart } from "./side/columns.js";
import { sourcePart } from "./side/source.js";
import { targetPart } from "./side/target.js";
import { find } from "./ui/dom.js";
import { viewsPart } from "./views/views.js";

const page = new Page(() => {
  for (const part of [...side, views]) part.show();
});
const side = [sourcePart(page), targetPart(page), columnsPart(page)];
const views = viewsPart(page);

find(HTMLElement, "aside").append(...side.map(({ node }) => node));
find(HTMLElement, "main").append(views.node);
page.refresh();
