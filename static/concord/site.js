// What every page shares: error messages, dialogs, menus, copy buttons, "select all" and keys.

import { csrfToken, hasTokenChanged, isSignedInPage, obstacle, UNREACHABLE } from "./session.js";

const toast = document.getElementById("toast");

export function warn(message) {
  toast.textContent = message;
  toast.hidden = false;
}

/** Whether a key press belongs to a text box, a dialog or the browser, and so is no shortcut. */
export function isTyping(event) {
  const typed = "textarea, select, input:not([type=radio], [type=checkbox], [type=file]), dialog *";
  return event.ctrlKey || event.metaKey || event.altKey || event.target.matches(typed);
}

/** A request failed for a cause that may pass. A page that sends it again by itself cancels the event "unsent". */
async function notSent({ target, detail: { requestConfig, xhr } }) {
  if (!target.dispatchEvent(new CustomEvent("unsent", { bubbles: true, cancelable: true, detail: requestConfig }))) return;
  const cause = xhr.status === 0 || xhr.status > 500 ? UNREACHABLE : await obstacle();
  warn(cause ? `That was not saved. ${cause} Try again afterwards.` : "That was not saved. Try again, or reload the page.");
}

document.addEventListener("htmx:responseError", (event) => {
  const { xhr } = event.detail;
  if (xhr.status === 403 || xhr.status > 500) return notSent(event);
  const isText = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  warn(isText ? xhr.responseText : "That was not saved. Reload the page, and try again.");
});
document.addEventListener("htmx:sendError", notSent);
document.addEventListener("htmx:beforeSwap", (event) => {
  // A fragment never holds a whole page, so this is the sign-in page that an ended session leads to.
  if (!event.detail.xhr.responseURL.includes("?next=")) return;
  event.preventDefault();
  notSent(event);
});
document.addEventListener("htmx:confirm", (event) => {
  if (!hasTokenChanged()) return;
  event.preventDefault();
  obstacle().then(() => event.detail.issueRequest(false));
});
document.addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["X-CSRFToken"] = csrfToken()));
document.addEventListener("htmx:beforeRequest", () => (toast.hidden = true));

// An ordinary form is sent once. If it was typed in, it first makes sure that the page need not be left for nothing.
const STOPPED_AFTER = 20_000; // No event tells that a person stopped the loading, or that the reply was a download.
const typedIn = new WeakSet();
let sending = new WeakMap(); // Form → when it was sent.
let cleared = null;
addEventListener("pageshow", () => (sending = new WeakMap()));
document.addEventListener("input", ({ target }) => target.form && typedIn.add(target.form));
addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post" || form === cleared) return;
  if (Date.now() - sending.get(form) < STOPPED_AFTER) return event.preventDefault();
  sending.set(form, Date.now());
  if (!isSignedInPage || !(typedIn.has(form) || hasTokenChanged())) return;
  event.preventDefault();
  const cause = await obstacle();
  if (cause) {
    sending.delete(form);
    return warn(`That was not saved, and what you typed is still here. ${cause} Send it again afterwards.`);
  }
  cleared = form;
  form.requestSubmit(submitter);
  cleared = null;
});

// A double click is one press. By its second half, the button may even belong to the next thing to decide.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button, [data-hotkey]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

document.addEventListener("click", ({ target }) => {
  if (target === toast) toast.hidden = true;
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target);
  target.closest("[data-close]")?.closest("dialog").close();

  const opener = target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();

  const copier = target.closest("[data-copy]");
  if (copier) {
    const box = document.getElementById(copier.dataset.copy);
    box.select();
    navigator.clipboard?.writeText(box.value).then(() => (copier.textContent = "Copied"));
  }

  if (target.dataset.selectAll) {
    for (const box of target.form.querySelectorAll(`[name="${target.dataset.selectAll}"]`)) box.checked = target.checked;
  }
});

document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.repeat) return;
  if (event.key === "?") document.getElementById("keys")?.showModal();
  const pressed = [...document.querySelectorAll("[data-hotkey]")].find((each) => each.dataset.hotkey.split(" ").includes(event.key));
  if (!pressed) return;
  event.preventDefault();
  pressed.click();
});
