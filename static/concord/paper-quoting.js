// Giving a passage of the paper to the current answer of a sheet.

import { annotate, controlsOf, save } from "./fields.js";
import { actions, currentItem, decode, encode, markQuotations, pane, say, viewer } from "./paper.js";
import { make } from "./paper-page.js";

const tools = document.getElementById("paper-quoting");
const MOST_CHARACTERS = 4000;
const boxOf = (field) => field.querySelector("textarea, input.form-control");
const labelOf = (field) => field.querySelector("label").textContent.trim();
const editable = () => (currentItem() && controlsOf(currentItem()).length ? currentItem() : null);

function setQuotation(field, quote, passages) {
  Object.assign(field.dataset, { quote, passages });
  annotate(field);
  save(field);
}

/** With nothing selected, a quotation is the sentence of the match in view, so that it needs no mouse. */
function give({ fills }) {
  const field = editable();
  const span = viewer.selected ?? (!fills && viewer.match && viewer.text.sentenceAround(viewer.match));
  if (pane.hidden || !span) return say("Select a passage in the paper first.");
  if (!field) return say("Go to the answer that this is for, and select it again.");
  const box = boxOf(field);
  if (fills && !box) return say("This answer is a choice, so a passage can only be attached to it.");
  const text = viewer.text.text.slice(...span).replace(/\s+/g, " ").trim();
  if (text.length > MOST_CHARACTERS) return say(`Select less: a passage can have ${MOST_CHARACTERS} characters.`);
  const codes = encode(viewer.text.boxes(span));
  const { quote, passages } = field.dataset;
  const had = quote ? passages.split(" ").filter(Boolean) : [];
  if (!codes.every((code) => had.includes(code))) {
    Object.assign(field.dataset, { quote: quote ? `${quote}\n${text}` : text, passages: [...had, ...codes].join(" ") });
  }
  getSelection().removeAllRanges();
  const controls = controlsOf(field);
  (controls.find((control) => control.checked) ?? controls[0]).focus();
  annotate(field);
  if (fills) {
    box.value = text;
    box.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "insertFromPaste" }));
    box.dispatchEvent(new Event("change", { bubbles: true }));
  } else save(field);
  say(`${fills ? "Filled" : "Attached to"} “${labelOf(field)}”.`);
}

actions.q = () => give({ fills: false });
actions.f = () => give({ fills: true });

function offer() {
  const field = editable();
  tools.querySelector("span").textContent = field ? labelOf(field) : "";
  tools.querySelector("[data-paper=q]").disabled = !field;
  tools.querySelector("[data-paper=f]").disabled = !field || !boxOf(field);
}
pane.addEventListener("current", offer);
tools.addEventListener("mousedown", (event) => event.preventDefault()); // The selection stays.

let marking;
function link(field) {
  const { quote, passages } = field.dataset;
  if (!quote && passages) field.dataset.passages = "";
  const annotation = field.querySelector(".annotation");
  if (quote && passages && controlsOf(field).length && !annotation.querySelector("button")) {
    const button = (textContent, properties) => make("button", { type: "button", className: "passage", textContent, ...properties });
    annotation.replaceChildren(make("span", { textContent: annotation.textContent, title: annotation.textContent }));
    for (const code of passages.split(" ")) {
      const { page } = decode(code);
      annotation.appendChild(button(`p. ${page}`, { ariaLabel: `Show p. ${page} in the paper` })).dataset.passage = code;
    }
    annotation.append(button("Remove", { ariaLabel: "Remove the quotation", onclick: () => remove(field) }));
  }
  cancelAnimationFrame(marking);
  marking = requestAnimationFrame(markQuotations);
}

function remove(field) {
  const { quote, passages } = field.dataset;
  setQuotation(field, "", "");
  const undo = make("button", { type: "button", className: "passage", textContent: "Undo", onclick: () => setQuotation(field, quote, passages) });
  field.querySelector(".annotation").append(" Quotation removed.", undo);
  undo.focus();
}

document.addEventListener("annotated", ({ target }) => link(target));
offer();
