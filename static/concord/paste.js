// Pasting a table: a block dropped on a repeating section opens its preview.

import { settled } from "./autosave.js";

const sheet = document.getElementById("sheet");
const isBlock = (text) => /\S\t+\S|\S\s*\n\s*\S.*\n\s*\S/.test(text);

sheet.addEventListener("paste", async (event) => {
  const { target, clipboardData } = event;
  const [dialog, block] = [target.closest("section")?.querySelector(".paste-table"), clipboardData.getData("text/plain")];
  if (!dialog || target.closest("dialog, textarea") || !isBlock(block)) return;
  event.preventDefault();
  dialog.showModal();
  const box = dialog.querySelector("[name=block]");
  box.value = block;
  await settled();
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

for (const preview of sheet.querySelectorAll(".pasted")) {
  const form = preview.closest("form");
  let scrolled = [];
  let isStale = false;
  // Until the preview has caught up, the button would store something that has not been shown.
  form.addEventListener("input", () => {
    isStale = true;
    form.elements.store.disabled = true;
  });
  form.addEventListener("htmx:beforeRequest", () => (isStale = false));
  form.addEventListener("htmx:beforeSwap", (event) => {
    if (isStale) event.preventDefault(); // It would undo what was chosen while it was on its way.
    scrolled = [...preview.querySelectorAll(".pasted-scroll")].map((box) => [box.scrollLeft, box.scrollTop]);
  });
  form.addEventListener("htmx:afterSwap", () => {
    preview.querySelectorAll(".pasted-scroll").forEach((box, at) => box.scrollTo(...(scrolled[at] ?? [0, 0])));
  });
}
