// "Ask the authors" beside an item: on a sheet, in reconciliation and among the agreed answers.

import { csrfToken, UNREACHABLE } from "./session.js";
import { isTyping, warn } from "./site.js";

const dialog = document.getElementById("ask");
const [box, problem] = ["ask-text", "ask-problem"].map((id) => document.getElementById(id));
const marks = new Map(Object.entries(JSON.parse(document.getElementById("ask-marks").textContent)));
const sheet = document.getElementById("sheet");
let worded = null; // The button whose question the dialog shows.
let sending = Promise.resolve();

const keysOf = ({ dataset }) => dataset.evaluations.trim().split(" ").map((id) => `${id}:${dataset.ask}:${dataset.slot ?? ""}`);
const isMarked = (button) => keysOf(button).every((key) => marks.has(key));
const holderOf = (element) => element.closest(".difference") ?? element.closest(".field, dd, h2, .same");
const newButton = (className, textContent) => Object.assign(document.createElement("button"), { type: "button", className, textContent });

function show(button) {
  const [holder, isOn] = [holderOf(button), isMarked(button)];
  button.hidden = false;
  button.setAttribute("aria-pressed", isOn);
  holder.querySelector(".ask-question")?.remove();
  if (!isOn) return;
  const text = marks.get(keysOf(button)[0]);
  holder.append(newButton("ask-button ask-question", text ? `For the authors: ${text}` : "Marked for the authors. Add a question…"));
}

function showNew() {
  for (const tools of sheet?.querySelectorAll(".field-tools:not(:has([data-ask]))") ?? []) {
    const button = Object.assign(newButton("ask-button", "Ask"), { tabIndex: -1, title: "Ask the authors (w)", ariaLabel: "Ask the authors" });
    const { slot } = tools.closest(".entry").dataset;
    Object.assign(button.dataset, { ask: tools.closest(".field").dataset.item, evaluations: sheet.dataset.evaluation, slot });
    tools.append(button);
  }
  document.querySelectorAll("[data-ask]:not([aria-pressed])").forEach(show);
}

/** Gives the cause if it was not saved. */
async function send(button, change) {
  const { ask: item, evaluations, slot = "", row = "" } = button.dataset;
  const request = {
    method: "POST",
    headers: { "X-CSRFToken": csrfToken(), "HX-Request": "true" },
    body: new URLSearchParams({ item, evaluations, slot, row, ...change }),
    keepalive: true,
  };
  const response = await fetch(dialog.dataset.url, request).catch(() => null);
  if (!response) return `Not saved. ${UNREACHABLE}`;
  if (response.status !== 204) return response.status === 409 ? response.text() : "Not saved. Reload the page, and try again.";
  for (const key of keysOf(button)) change.off ? marks.delete(key) : marks.set(key, change.text ?? marks.get(key) ?? "");
  show(button);
  return "";
}

function toggle(button) {
  sending = sending.then(() => send(button, isMarked(button) ? { off: "on" } : {})).then((cause) => cause && warn(cause));
}

function word(button) {
  worded = button;
  box.value = marks.get(keysOf(button)[0]) ?? "";
  problem.hidden = true;
  dialog.showModal();
}

dialog.addEventListener("submit", async (event) => {
  event.preventDefault();
  problem.textContent = await (sending = sending.then(() => send(worded, { text: box.value.trim() })));
  problem.hidden = !problem.textContent;
  if (problem.hidden) dialog.close();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-ask]")) toggle(target);
  if (target.matches(".ask-question")) word(holderOf(target).querySelector("[data-ask]"));
});

document.addEventListener("keydown", (event) => {
  if (event.target === box && event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
  if (event.key.toLowerCase() !== "w" || event.repeat || isTyping(event)) return;
  const button = (holderOf(event.target) ?? document.querySelector(".difference.is-current"))?.querySelector("[data-ask]");
  if (!button) return;
  event.preventDefault();
  (event.shiftKey ? word : toggle)(button);
});

new MutationObserver(showNew).observe(document.querySelector("main"), { childList: true, subtree: true });
showNew();

// "Enter the answer" leads here, and names the items that the authors gave. They get that source as they are typed.
const query = new URLSearchParams(location.search);
const told = query.get("authors")?.split(" ") ?? [];
if (told.length) {
  const textContent = `What you type for the authors’ answer gets the source “From the authors”.${sheet ? "" : " Use “Another value” or “Change” on its item."}`;
  document.querySelector("main .page-head").after(Object.assign(document.createElement("p"), { className: "notice", textContent }));
  const credit = ({ target }) => {
    const field = target.closest("#sheet .field");
    if (told.includes(field?.dataset.item)) field.dataset.source = "authors";
    const key = told.find((each) => target.name === `${each}-text`);
    if (key && target.form?.elements[`${key}-source`]) target.form.elements[`${key}-source`].value = "authors";
  };
  for (const type of ["input", "paste"]) document.addEventListener(type, credit, true);
}
