import type { DataFile } from "../shared/requests.js";
import { dataFile } from "../state.js";
import { element, errorLine } from "./dom.js";

/** A place to drop or choose a file. Drops anywhere on `area` count too. */
export function dropZone(
  what: string,
  onFile: (name: string, file: DataFile) => void,
  area?: HTMLElement,
): HTMLElement {
  const picker = element("input", { type: "file", accept: ".csv,.tsv,.txt,.gz,.parquet,.pq" });
  const zone = element(
    "label",
    { className: "drop-zone" },
    picker,
    "Drop or ",
    element("u", {}, "choose"),
    ` ${what}`,
  );
  const error = errorLine();

  async function take(file: File | undefined): Promise<void> {
    if (!file) return;
    error.textContent = "";
    // Workers read the file again later, and by then it may have changed on disk.
    const copy = await new Response(file.stream()).blob().catch(() => null);
    if (copy) onFile(file.name, dataFile(new File([copy], file.name)));
    else error.textContent = `The browser could not open ${file.name}. Choose a file, not a folder.`;
  }

  picker.onchange = () => {
    void take(picker.files?.[0]);
    // Lets the same file be chosen again once it has been mended.
    picker.value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    (area ?? zone).addEventListener(type, (event) => {
      event.preventDefault();
      event.stopPropagation();
      zone.classList.toggle("active", type === "dragover");
      if (type === "drop") void take(event.dataTransfer?.files[0]);
    });
  }
  return element("div", {}, zone, error);
}
