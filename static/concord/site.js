// What every page shares: error messages, dialogs, menus, copy buttons, "select all" and keys.

const toast = document.getElementById("toast");

export function warn(message) {
  toast.textContent = message;
  toast.hidden = false;
}

/** Read afresh each time, since signing in again in another tab changes it. */
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

/** Whether a key press belongs to a text box, a dialog or the browser, and so is no shortcut. */
export function isTyping(event) {
  const typed = "textarea, select, input:not([type=radio], [type=checkbox], [type=file]), dialog *";
  return event.ctrlKey || event.metaKey || event.altKey || event.target.matches(typed);
}

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isText = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  warn(isText ? xhr.responseText : "That was not saved. Reload the page, and try again.");
});
document.addEventListener("htmx:sendError", () => warn("Concord cannot be reached, so that was not saved. Try again."));
document.addEventListener("htmx:beforeSwap", (event) => {
  // A fragment never holds a whole page, so this is the sign-in page that an ended session leads to.
  if (!event.detail.xhr.responseURL.includes("?next=")) return;
  event.preventDefault();
  warn("You are signed out, so that was not saved. Sign in again in another tab, then try once more.");
});
document.addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["X-CSRFToken"] = csrfToken()));
document.addEventListener("htmx:beforeRequest", () => (toast.hidden = true));

// By a double click's second half, the button would belong to the next thing to decide.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("[data-hotkey]")) return;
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
