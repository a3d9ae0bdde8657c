// Sends saves one at a time, in order, and keeps trying until the server has each.

import { csrfToken, hasTokenChanged, obstacle, pauseAfter, UNREACHABLE } from "./session.js";

const status = document.getElementById("save-status");
let waiting = new Map(); // Element → how to save it. It is read when its turn comes, so the latest typing goes.
const timers = new Map();
const refused = new Set(); // Elements whose answer needs the reviewer before it can be saved.
let running = null;
let trouble = "";

function showStatus() {
  for (const element of refused) if (!element.isConnected) refused.delete(element);
  const isBusy = waiting.size || timers.size || running;
  const failure = trouble || (refused.size ? `${refused.size} not saved` : "");
  status.dataset.status = trouble || (failure && !isBusy) ? "failed" : isBusy ? "saving" : "saved";
  status.textContent = { failed: failure, saving: "Saving…", saved: "All saved" }[status.dataset.status];
}

async function send(url, body) {
  if (hasTokenChanged()) await obstacle();
  const headers = { "X-CSRFToken": csrfToken(), "HX-Request": "true" };
  const options = { method: "POST", body, headers, redirect: "manual", signal: AbortSignal.timeout(30_000) };
  const response = await fetch(url, options).catch(() => null);
  if (response?.status === 507) throw new Error(await response.text()); // The disk is full.
  if (!response || response.status >= 500) throw new Error(`Not saved. ${UNREACHABLE} Trying again…`);
  if (response.type === "opaqueredirect" || response.status === 403) {
    throw new Error(`Not saved. ${(await obstacle()) || "You may no longer be allowed to edit this. Trying again…"}`);
  }
  const type = response.headers.get("Content-Type") ?? "";
  if (type.includes("json")) return response.json();
  return { refusal: type.startsWith("text/plain") ? await response.text() : "This sheet cannot be saved to any more." };
}

async function run() {
  let failures = 0;
  while (waiting.size) {
    const [element, save] = waiting.entries().next().value;
    waiting.delete(element);
    try {
      const reply = await send(save.url, save.body());
      trouble = "";
      failures = 0;
      if (save.done(reply)) refused.delete(element);
      else refused.add(element);
    } catch (error) {
      // Back to the front, since a vote and its undoing must arrive in order. Anything newer for it replaces it there.
      waiting = new Map([[element, save], ...waiting]);
      trouble = error.message;
      showStatus();
      await pauseAfter(failures++);
    }
  }
  running = null;
  showStatus();
}

/** Save an element, now or after a pause in typing. `save.done` returns whether the answer is stored. */
export function queue(element, save, delay = 0) {
  clearTimeout(timers.get(element)?.timer);
  timers.delete(element);
  if (delay) {
    timers.set(element, { save, timer: setTimeout(() => queue(element, save), delay) });
  } else {
    waiting.set(element, save);
    running ??= run();
  }
  showStatus();
}

/** Stop counting an element as unsaved, because the reviewer took the stored answer. */
export function forget(element) {
  refused.delete(element);
  showStatus();
}

export function isPending(element) {
  return waiting.has(element) || timers.has(element);
}

export function isBusy() {
  return Boolean(running || timers.size);
}

/** Resolves once every save has had its answer from the server. */
export async function settled() {
  for (const [element, { save }] of timers) queue(element, save);
  while (running) await running;
}

window.addEventListener("beforeunload", (event) => {
  if (!isBusy() && !refused.size) return;
  settled();
  event.preventDefault();
});

// Leaving by a link or a form waits for what is still being saved.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([target])");
  if (!link || !isBusy() || trouble || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await settled();
  link.click();
});
document.addEventListener(
  "submit",
  async (event) => {
    const form = event.target;
    if (!isBusy() || form.method === "dialog") return;
    event.preventDefault();
    event.stopPropagation();
    await settled();
    form.requestSubmit(event.submitter);
  },
  true,
);
