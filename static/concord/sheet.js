// The sheet page: what clicks, typing and keys do.

import { settled } from "./autosave.js";
import { annotate, changed, controlsOf, resume, save, setRemoved, toggleState, unfold } from "./fields.js";
import { isTyping, warn } from "./site.js";

const sheet = document.getElementById("sheet");
const details = document.getElementById("details");
const detailsForm = details.querySelector("form");
const fields = () => [...sheet.querySelectorAll(".field:has(input, textarea, select)")];
let detailed = null;

function focus(field) {
  const controls = controlsOf(field);
  (controls.find((control) => control.checked) ?? controls[0]).focus({ preventScroll: true, focusVisible: true });
  field.scrollIntoView({ block: "nearest" });
}

function step(field, by) {
  const all = fields();
  const next = all[all.indexOf(field) + by];
  if (next) focus(next);
  else if (by > 0) document.getElementById("next").focus();
}

function openDetails(field) {
  detailed = field;
  const { note, quote, source, state } = field.dataset;
  const { elements } = detailsForm;
  [elements.note.value, elements.quote.value, elements.source.value] = [note, quote, source];
  elements.state.value = ["given", "blank"].includes(state) ? "" : state;
  document.getElementById("details-title").textContent = field.querySelector("label").textContent;
  document.getElementById("details-help").textContent = field.title;
  document.getElementById("details-states").hidden = !("takesStates" in field.dataset);
  const copy = document.getElementById("details-copy");
  if (copy) {
    copy.dataset.copyKeys = field.dataset.item;
    copy.hidden = Boolean(field.closest(".entry-row"));
  }
  details.showModal();
}

// The dialog saves as it is typed in, like everything else, so there is nothing to lose by closing it.
detailsForm.addEventListener("input", ({ target }) => {
  if (target.name === "state") return toggleState(detailed, target.value || detailed.dataset.state);
  detailed.dataset[target.name] = target.value;
  annotate(detailed);
  save(detailed, { whileTyping: true });
});
details.addEventListener("close", () => document.querySelector("dialog[open]") || focus(detailed));

sheet.addEventListener("input", ({ target, inputType }) => {
  const field = target.closest(".field");
  if (field) changed(field, { whileTyping: inputType !== "insertFromPaste" && target.matches("textarea, input.form-control") });
});
sheet.addEventListener("change", ({ target }) => {
  if (target.matches(".field :is(textarea, input.form-control)")) changed(target.closest(".field"));
});

document.addEventListener("click", async ({ target }) => {
  const [field, entry, { dataset }] = [target.closest(".field"), target.closest(".entry"), target];
  if (dataset.set) toggleState(field, dataset.set);
  if ("details" in dataset) openDetails(field);
  if ("remove" in dataset || "restore" in dataset) settled().then(() => setRemoved(entry, "remove" in dataset));
  if ("unfold" in dataset) unfold(entry).catch(() => warn("Concord cannot be reached. Try again."));
  if (dataset.copyKeys) {
    const dialog = document.getElementById("copy");
    dialog.querySelector("[name=keys]").value = dataset.copyKeys;
    document.getElementById("copy-name").textContent = dataset.copyName;
    dialog.showModal();
  }
});

// The page names the next row, so that asking for it again after a lost reply gives the same row.
const newSlot = () => Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) => byte.toString(16).padStart(2, "0")).join("");
let nextSlot = newSlot();
sheet.addEventListener("htmx:configRequest", ({ target, detail }) => {
  if ("addsRow" in target.dataset) detail.parameters.slot = nextSlot;
});

sheet.addEventListener("htmx:load", ({ target }) => {
  if (!target.matches(".entry")) return;
  nextSlot = newSlot();
  target.querySelectorAll(".field").forEach(annotate);
  focus(target.querySelector(".field"));
});

// The page is about to reload. It should open at the pasted rows, and not where it was scrolled to.
sheet.addEventListener("pasted", ({ detail }) => {
  history.replaceState(null, "", detail.url);
  history.scrollRestoration = "manual";
});

const STATE_KEYS = { n: "not_reported", u: "unclear", x: "not_applicable" };

function act(key, field) {
  const option = field.querySelectorAll(".choices input")[key - 1];
  if (option) {
    option.click();
    // Where a choice can add a follow-up item, there is no telling what comes next until it is saved.
    if (option.type === "radio") "leads" in field.dataset ? settled().then(() => step(field, 1)) : step(field, 1);
  } else if (key in STATE_KEYS && "takesStates" in field.dataset) {
    toggleState(field, STATE_KEYS[key]);
    step(field, 1);
  } else if (key === "0") toggleState(field, "blank");
  else if (key === "o") openDetails(field);
  else if (key === "j" || key === "k") step(field, key === "j" ? 1 : -1);
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const field = target.closest("#sheet .field");
  let isHandled = true;
  if (field && key === "Enter" && !target.matches("button") && (!target.matches("textarea") || event.ctrlKey || event.metaKey)) {
    step(field, 1);
  } else if (field && key === "Escape") {
    field.tabIndex = -1;
    field.focus();
  } else if (isTyping(event)) {
    isHandled = false;
  } else if (!(field && act(key, field))) {
    const button = [...sheet.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
    if (button) button.click();
    else if (key === "j" && fields().length) focus(fields()[0]);
    else isHandled = false;
  }
  if (isHandled) event.preventDefault();
});

sheet.querySelectorAll(".field").forEach(annotate);
resume();
const start = document.getElementById(location.hash.slice(1)) ?? fields()[0];
if (fields().includes(start)) {
  focus(start);
  if (location.hash) start.scrollIntoView({ behavior: "instant" });
}
addEventListener("pageshow", () => setTimeout(() => (history.scrollRestoration = "auto")));
