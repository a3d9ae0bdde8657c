// The screening page. The next records are fetched ahead, and votes are sent behind, in order, until each is stored.

import { queue } from "./autosave.js";
import { drop, keep, kept } from "./drafts.js";
import { isTyping, warn } from "./site.js";

const byId = (id) => document.getElementById(id);
const { url, ahead } = byId("screen").dataset;
const form = byId("voting");
const note = byId("note");
const coming = []; // The first is on screen.
const later = [];
const done = [];
const unsent = new Set();
let left = Number(byId("left").dataset.count);
let isFetched = !url;
let shown = null;

// Each unsent vote has a key of its own, so that it outlives this tab and no other tab overwrites it.
const PREFIX = `${url}:`;
let sequence = 0;

function show() {
  if (!coming.length && isFetched && !unsent.size) coming.push(...later.splice(0));
  const card = coming[0];
  byId("record").hidden = form.querySelector("fieldset").disabled = byId("skip").disabled = !card;
  byId("finished").hidden = Boolean(card) || !isFetched || unsent.size > 0;
  byId("loading").hidden = Boolean(card) || !byId("finished").hidden;
  byId("undo").disabled = !done.length;
  byId("left").textContent = (byId("finished").hidden ? Math.max(left, coming.length) : 0).toLocaleString("en-GB");
  if (card === shown) return;
  if (shown) shown.html = byId("record").innerHTML; // A PDF may have been added to it.
  shown = card;
  byId("record").innerHTML = card?.html ?? "";
  note.value = card?.note ?? "";
  for (const button of form.querySelectorAll("[name=ballot]")) button.ariaPressed = button.value === card?.ballot;
  window.htmx.process(byId("record"));
  window.scrollTo({ top: 0, behavior: "instant" });
}

function send(turn = {}, key = turn.case && `${PREFIX}${Date.now()}:${String(sequence++).padStart(6, "0")}`) {
  if (key) keep(key, turn);
  unsent.add(turn);
  const held = () => [...coming, ...later].map((card) => card.id).concat([...unsent].flatMap((each) => each.case ?? []));
  queue(turn, {
    url,
    body: () => new URLSearchParams({ ...turn, held: held().join(" "), want: Math.max(0, Number(ahead) + 1 - coming.length) }),
    done(reply) {
      const known = held();
      unsent.delete(turn);
      if (key) drop(key);
      if (reply.notice) byId("last").textContent = reply.notice;
      if (reply.refusal || reply.warning) startAfresh(turn, reply.refusal || reply.warning);
      else coming.push(...(reply.cards ?? []).filter((card) => !known.includes(card.id)));
      isFetched = true;
      show();
      return true;
    },
  });
}

/** The server did not take this, so what was fetched ahead may be out of date too. */
function startAfresh(turn, message) {
  warn(message);
  if (!turn.case) return;
  byId("last").textContent = turn.ballot ? "That vote did not count" : "Your vote stands";
  coming.length = later.length = 0;
  send();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("click", ({ target }) => {
  const button = target.closest("[name=ballot]");
  if (!button || !coming.length) return;
  const card = Object.assign(coming.shift(), { ballot: button.value, note: note.value });
  done.push(card);
  left--;
  byId("last").textContent = `Last: ${button.firstElementChild.textContent}`;
  send({ case: card.id, ballot: card.ballot, note: card.note });
  show();
});

byId("undo").addEventListener("click", () => {
  if (coming.length) coming[0].note = note.value;
  coming.unshift(done.pop());
  left++;
  byId("last").textContent = "Vote taken back";
  send({ case: coming[0].id });
  show();
});

byId("skip").addEventListener("click", () => {
  later.push(Object.assign(coming.shift(), { note: note.value }));
  send();
  show();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target === note) note.blur();
  if (event.key !== "n" || isTyping(event)) return;
  event.preventDefault();
  note.focus();
});

if (url) {
  for (const [key, turn] of await kept(PREFIX)) {
    left += turn.ballot ? -1 : 1;
    send(turn, key);
  }
  send();
}
show();
