// A decision or comment that did not get through is sent again until it does, from a later visit if need be.

import { drop, keep, kept } from "./drafts.js";
import { obstacle, pauseAfter } from "./session.js";
import { warn } from "./site.js";

const unsent = new Map(); // A card's id → its request.
const nameOf = (id) => `${location.pathname}:${id}`;
const cardOf = (event) => event.target.closest(".difference");

function send(id, { path, entries }) {
  const values = new FormData();
  for (const entry of entries) values.append(...entry);
  // Not from the form itself, whose required boxes are empty after a reload. A failure comes back as "unsent".
  const source = document.getElementById(id)?.querySelector("header");
  if (source) window.htmx.ajax("post", path, { source, values }).catch(() => {});
}

function giveUp(id) {
  unsent.delete(id);
  drop(nameOf(id));
}

document.addEventListener("unsent", async (event) => {
  const { verb, path, formData } = event.detail;
  const id = cardOf(event)?.id;
  if (!id || verb !== "post") return;
  event.preventDefault();
  const request = { path, entries: [...formData] };
  unsent.set(id, request);
  keep(nameOf(id), request);
  warn("Not saved yet. Trying again…");
  for (let failures = 1; unsent.get(id) === request; failures++) {
    await pauseAfter(failures);
    const cause = await obstacle();
    if (unsent.get(id) !== request) return;
    if (!cause) return send(id, request);
    warn(`Not saved yet. ${cause}`);
  }
});

document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (cardOf(event)) giveUp(cardOf(event).id);
});

// Sending the earlier text now would replace the card, and with it what is being typed.
document.addEventListener("input", (event) => {
  if (!unsent.delete(cardOf(event)?.id)) return;
  warn("Not saved yet. Send it again when you have finished typing.");
});

addEventListener("beforeunload", (event) => unsent.size && event.preventDefault());

kept(nameOf("")).then((drafts) => drafts.forEach(([name, request]) => send(name.slice(nameOf("").length), request)));
