// The reconciliation page: one card is current, and keys act on it.

import "./resend.js";
import { isTyping } from "./site.js";

const cards = () => [...document.querySelectorAll(".difference")];
let currentId = null;
let sentId = null; // The card whose typed value or referral is on its way. It may be refused, so it stays current.

function mark(card) {
  currentId = card.id;
  for (const each of cards()) each.classList.toggle("is-current", each === card);
}

function goTo(card) {
  mark(card);
  const box = card.querySelector(".card-form") ?? (card.matches(".needs-me") ? card : null);
  const typed = box?.querySelector("textarea, select, input:checked, input:not([type=hidden])");
  (typed ?? card).focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function goOn(from) {
  const all = cards();
  const at = all.indexOf(from);
  const next = [...all.slice(at + 1), ...all.slice(0, at)].find((card) => card.matches(".needs-me:not(.htmx-request)"));
  if (next) goTo(next);
}

document.addEventListener("focusin", ({ target }) => target.closest(".difference") && mark(target.closest(".difference")));

// Move on as the decision is sent, so that quick keys never wait for the server. A refusal is shown as a message.
document.addEventListener("htmx:beforeSend", ({ target, detail }) => {
  const action = detail.requestConfig.triggeringEvent?.submitter?.value;
  if (!target.matches(".difference")) return;
  if (["first", "second", "both", "keep", "drop"].includes(action)) goOn(target);
  else if (["other", "refer"].includes(action)) sentId = target.id;
});

document.addEventListener("htmx:load", ({ target }) => {
  if (!target.matches(".difference")) return;
  if (target.id === currentId || target.querySelector(".card-form")) goTo(target);
  if (target.id === currentId && target.id === sentId && !target.matches(".needs-me")) goOn(target);
  if (target.id === sentId) sentId = null;
});

// Replies to quick keys can overtake each other, and the bar must show the latest.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const arriving = detail.fragment.querySelector("#standing") ?? detail.fragment;
  detail.shouldSwap = Number(arriving.dataset.step) >= Number(detail.target.dataset.step);
});

// A typed value and "Not reported" exclude each other.
function clear(controls) {
  for (const control of controls) control.matches("[type=radio], [type=checkbox]") ? (control.checked = false) : (control.value = "");
}
document.addEventListener("input", ({ target }) => {
  const other = target.name.endsWith("-state") ? "text" : "state";
  clear(target.closest("[data-typed-value]")?.querySelectorAll(`[name$="-${other}"]`) ?? []);
});
document.addEventListener("click", ({ target }) => {
  if ("clear" in target.dataset) clear(target.closest(".field").querySelectorAll("[type=radio]"));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const card = document.getElementById(currentId);
  if (!card || target.closest("dialog")) return;
  const send = card.querySelector("[data-send]");
  if (key === "Enter" && card.contains(target) && (target.matches("input") || event.ctrlKey || event.metaKey)) {
    // Left to the browser, Enter would press the card's first button, and so choose an answer.
    send ? send.click() : card.focus();
  } else if (key === "Escape") {
    target === card ? card.querySelector("[data-cancel]")?.click() : card.focus();
  } else if (isTyping(event)) {
    return;
  } else if (key === "j" || key === "k") {
    goTo(cards()[cards().indexOf(card) + (key === "j" ? 1 : -1)] ?? card);
  } else {
    const button = [...card.querySelectorAll("[data-key]:enabled")].find((each) => each.dataset.key === key);
    if (!button) return;
    button.click();
  }
  event.preventDefault();
});

const first = document.querySelector(".difference.needs-me");
if (first) goTo(first);
else if (cards().length) mark(cards()[0]);
