// One field of a sheet: reading it, saving it, and showing what the server says.

import { forget, isPending, queue } from "./autosave.js";
import { drop, keep, kept } from "./drafts.js";
import { warn } from "./site.js";

const sheet = document.getElementById("sheet");
const STATES = { not_reported: "Not reported", unclear: "Unclear", not_applicable: "Not applicable" };
const SOURCES = { calculated: "Calculated", authors: "From the authors", inferred: "Inferred" };

export const controlsOf = (field) => [...field.querySelectorAll("input, textarea, select")];
const isOption = (control) => control.type === "radio" || control.type === "checkbox";

function textOf(field) {
  const given = controlsOf(field).filter((control) => !isOption(control) || control.checked);
  return given.map((control) => control.value).join(" ");
}

function setText(field, text) {
  for (const control of controlsOf(field)) {
    if (isOption(control)) control.checked = text.split(" ").includes(control.value);
    else control.value = text;
  }
}

export function annotate(field) {
  const { state, note, quote, source } = field.dataset;
  const hasBox = controlsOf(field).some((control) => "placeholder" in control && !isOption(control));
  const stateHasNoPlace = !hasBox && !field.querySelector(`[data-set="${state}"]`);
  const lines = [stateHasNoPlace && STATES[state], SOURCES[source], quote && `“${quote}”`, note && `Note: ${note}`];
  field.querySelector(".annotation").textContent = controlsOf(field).length ? lines.filter(Boolean).join("\n") : "";
  for (const control of controlsOf(field)) if (!isOption(control)) control.placeholder = STATES[state] ?? "";
  for (const button of field.querySelectorAll("[data-set]:not([data-set=blank])")) {
    button.setAttribute("aria-pressed", button.dataset.set === state);
  }
  field.dispatchEvent(new Event("annotated", { bubbles: true }));
}

function placeOf(entry) {
  const present = [...entry.querySelectorAll(".field")].map((field) => field.id).join(" ");
  return { evaluation: sheet.dataset.evaluation, section: entry.dataset.section, slot: entry.dataset.slot, present };
}

function update(entry, { asked, html, notices, pages }) {
  const box = entry.querySelector(".fields");
  for (const field of [...box.children]) if (!asked.includes(field.id) && !isPending(field)) field.remove();
  let previous = null;
  for (const id of asked) {
    if (html[id] && !document.getElementById(id)) {
      (previous ?? box).insertAdjacentHTML(previous ? "afterend" : "afterbegin", html[id]);
      annotate(document.getElementById(id));
    }
    previous = document.getElementById(id) ?? previous;
  }
  entry.querySelector("[data-unfold]")?.toggleAttribute("hidden", box.children.length >= asked.length);
  for (const field of sheet.querySelectorAll(".field")) {
    const [slot, wanted] = [field.querySelector(".notices"), notices[field.id] ?? ""];
    if (slot.innerHTML !== wanted) slot.innerHTML = wanted;
  }
  const total = { done: 0, total: 0 };
  for (const [key, page] of Object.entries(pages)) {
    const link = document.querySelector(`#pages [data-page="${key}"]`);
    if (!link) continue;
    link.dataset.status = page.status;
    link.querySelector("small").textContent = page.total ? `${page.done}/${page.total}` : "";
    total.done += page.done;
    total.total += page.total;
  }
  Object.assign(document.querySelector(".part.is-current progress") ?? {}, { max: total.total || 1, value: total.done });
}

/** Say why an answer is not saved, with a button for each way out. */
function explain(element, text, choices = {}) {
  const slot = element.matches(".field") ? element.querySelector(".unsaved") : element.querySelector(":scope > .unsaved");
  slot.replaceChildren();
  if (!text) return;
  const message = Object.assign(document.createElement("p"), { className: "message message-problem", textContent: text });
  for (const [textContent, onclick] of Object.entries(choices)) {
    const button = document.createElement("button");
    message.append(" ", Object.assign(button, { type: "button", className: "btn btn-link btn-sm", textContent, onclick }));
  }
  slot.append(message);
}

function offerBoth(field, { version, value: { text, ...rest }, theirs, mine }) {
  const words = `Not saved: another tab changed this to “${theirs || "no answer"}”. Here it is “${mine || "no answer"}”.`;
  explain(field, words, {
    "Keep this one": () => {
      field.dataset.version = version;
      save(field);
    },
    "Take the other": () => {
      Object.assign(field.dataset, rest, { version });
      setText(field, text);
      annotate(field);
      save(field);
    },
  });
}

function offerReadings(field, { cause, readings }) {
  const take = (reading) => () => {
    setText(field, reading);
    controlsOf(field)[0].focus();
    changed(field);
  };
  const question = `Not saved. ${cause} Store it as:`;
  // Leaving the box for one of these buttons saves again, and must not take that button away.
  if (field.querySelector(".unsaved").textContent.startsWith(question)) return;
  explain(field, question, Object.fromEntries(readings.map((each) => [each, take(each)])));
}

/** Show the interval and the like that were saved along with an estimate. */
function showBeside(beside) {
  for (const [id, { text, ...rest }] of Object.entries(beside)) {
    const field = document.getElementById(id);
    if (!field || isPending(field) || field.dataset.version === String(rest.version)) continue;
    Object.assign(field.dataset, rest);
    setText(field, text);
    annotate(field);
    explain(field, "");
    forget(field);
  }
}

function remark(field, textContent) {
  field.querySelector(".as-read")?.remove();
  if (!textContent) return;
  const message = Object.assign(document.createElement("p"), { className: "message message-remark as-read", textContent });
  field.querySelector(".notices").before(message);
}

const versionsBeside = (entry) => [...entry.querySelectorAll(".field")].map(({ dataset }) => `${dataset.item}@${dataset.version}`).join(" ");

// An answer that got no reply may be stored. It is sent again before anything newer, which would seem to conflict with it.
const unconfirmed = new WeakMap();
const draftName = (field) => `${sheet.dataset.save}:${sheet.dataset.evaluation}:${field.id}`;

function answerOf(field) {
  const { item, version, state, note, quote, passages, source } = field.dataset;
  const { present, ...place } = placeOf(field.closest(".entry"));
  return { ...place, item, version, state, note, quote, passages, source, text: textOf(field) };
}

function keepDraft(field) {
  keep(draftName(field), { earlier: unconfirmed.get(field), latest: answerOf(field) });
}

/** Save what an earlier visit to this sheet could not. */
export async function resume() {
  const drafts = await kept(`${sheet.dataset.save}:`);
  for (const [name, { earlier, latest }] of drafts) {
    const field = [...sheet.querySelectorAll(".field:has(input, textarea, select)")].find((each) => draftName(each) === name);
    if (!field) saveUnseen(name, earlier ? [earlier, latest] : [latest]);
    else if (!isPending(field)) {
      const { version, state, note, quote, passages = "", source, text } = latest;
      Object.assign(field.dataset, { version, state, note, quote, passages, source });
      if (earlier) unconfirmed.set(field, earlier);
      setText(field, text);
      annotate(field);
      save(field);
    }
  }
}

/** Save, in order, answers to a field that this page does not show. */
function saveUnseen(name, [answer, next]) {
  const done = (reply) => {
    if (next) saveUnseen(name, [{ ...next, version: reply.version ?? next.version }]);
    else {
      drop(name);
      const cause = reply.stale ? "It was changed in another tab since." : (reply.refusal ?? reply.unreadable);
      if (cause) warn(`“${answer.text || answer.note}”, which you typed earlier in this sheet, was not saved. ${cause}`);
    }
    return true;
  };
  queue(answer, { url: sheet.dataset.save, body: () => new URLSearchParams(answer), done });
}

export function save(field, { whileTyping = false } = {}) {
  const entry = field.closest(".entry");
  let sent, isRepeat;
  const body = () => {
    isRepeat = unconfirmed.has(field);
    if (!isRepeat) unconfirmed.set(field, answerOf(field));
    sent = unconfirmed.get(field);
    keepDraft(field);
    return new URLSearchParams({ ...placeOf(entry), ...sent, seen: versionsBeside(entry), ...(whileTyping && { typing: "" }) });
  };
  const done = (reply) => {
    const isBehind = isRepeat && JSON.stringify(sent) !== JSON.stringify(answerOf(field));
    unconfirmed.delete(field);
    if ("version" in reply) field.dataset.version = reply.version;
    showBeside(reply.beside ?? {});
    if (isBehind) {
      save(field, { whileTyping });
      return true;
    }
    if (isPending(field)) keepDraft(field);
    else drop(draftName(field));
    const isAtRest = !field.contains(document.activeElement);
    if (reply.stale) offerBoth(field, reply.stale);
    else if (reply.refusal) explain(field, `Not saved. ${reply.refusal}`);
    else if (reply.readings && (isAtRest || !whileTyping)) offerReadings(field, reply);
    // Half a number is not yet a mistake.
    else if (reply.unreadable) explain(field, whileTyping && !isAtRest ? "" : `Not saved. ${reply.unreadable}`);
    else {
      // A percentage that is still being typed may yet get its interval.
      const isShared = reply.beside && !(whileTyping && sent.text.trim().endsWith("%"));
      if ((isAtRest || isShared) && textOf(field) === sent.text) {
        setText(field, reply.text);
        if (reply.state) field.dataset.state = reply.state;
      }
      if (reply.remark || String(reply.version) !== sent.version) remark(field, reply.remark);
      explain(field, "");
      update(entry, reply);
    }
    return "version" in reply;
  };
  keepDraft(field);
  queue(field, { url: sheet.dataset.save, body, done }, whileTyping ? 700 : 0);
}

/** The reviewer typed or chose something, which ends any "Not reported". */
export function changed(field, options) {
  field.dataset.state = textOf(field).trim() ? "given" : field.dataset.state in STATES ? field.dataset.state : "blank";
  annotate(field);
  save(field, options);
}

/** Set "Not reported" or the like. Setting it again brings back what it replaced. */
export function toggleState(field, state) {
  const isUndo = field.dataset.state === state;
  if (isUndo && state === "blank") return;
  const text = isUndo ? (field.dataset.replaced ?? "") : "";
  if (!isUndo && textOf(field)) field.dataset.replaced = textOf(field);
  setText(field, text);
  field.dataset.state = isUndo ? "blank" : state;
  changed(field);
}

export function setRemoved(entry, isRemoved) {
  const body = () => {
    const { item, version } = entry.dataset;
    return new URLSearchParams({ ...placeOf(entry), item, version, text: isRemoved ? "yes" : "" });
  };
  const done = (reply) => {
    explain(entry, reply.refusal ?? (reply.stale ? "This row was changed in another tab. Reload the page." : ""));
    if (!("version" in reply)) return true; // Nothing typed is at stake.
    const name = textOf(entry.querySelector(".field:has(input:not([type=radio]))") ?? entry.querySelector(".removed-note"));
    if (isRemoved) entry.querySelector(".removed-note span").textContent = name;
    for (const field of entry.querySelectorAll(".field")) forget(field);
    entry.dataset.version = reply.version;
    entry.classList.toggle("is-removed", isRemoved);
    update(entry, reply);
    entry.querySelector(isRemoved ? "[data-restore]" : "[data-remove]").focus();
    return true;
  };
  queue(entry, { url: sheet.dataset.save, body, done });
}

export async function unfold(entry) {
  const response = await fetch(`${sheet.dataset.unfoldUrl}?${new URLSearchParams(placeOf(entry))}`);
  const reply = await response.json();
  update(entry, reply);
  const [first] = Object.keys(reply.html);
  if (first) controlsOf(document.getElementById(first))[0].focus();
}
