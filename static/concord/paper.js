// The pane beside a study's pages: its files, its width, its keys, and the way from a quotation to its place.

import { make } from "./paper-page.js";
import "./paper-viewer.js";
import { csrfToken } from "./session.js";
import { isTyping } from "./site.js";

const byId = (id) => document.getElementById(id);
export const pane = byId("paper");
export const viewer = pane.querySelector("paper-viewer");
const [files, handle, opener, context] = ["paper-files", "paper-handle", "paper-open", "paper-context"].map(byId);
const aside = document.querySelector("aside.context");
const asideHome = aside?.parentElement;
const terms = JSON.parse(byId("paper-terms").textContent);
const [LEAST_WIDTH, LEAST_FOR_THE_FORM] = [340, 560];
const fileKey = `paper-file:${pane.dataset.study}`;
const isNarrow = () => innerWidth < LEAST_WIDTH + LEAST_FOR_THE_FORM;
let current = null; // The field or the difference that was last worked on.

export const currentItem = () => (current?.isConnected ? current : current && byId(current.id));
export const say = (text) => (byId("paper-status").textContent = text);

function setWidth(wanted) {
  const most = innerWidth - LEAST_FOR_THE_FORM;
  const width = Math.round(Math.max(LEAST_WIDTH, Math.min(wanted, most)));
  document.body.style.setProperty("--paper-width", `${width}px`);
  Object.assign(handle, { ariaValueNow: width, ariaValueMin: LEAST_WIDTH, ariaValueMax: Math.max(most, width) });
  return width;
}
const keptWidth = () => Number(localStorage.getItem("paper-width")) || innerWidth * 0.43;
const resize = (wanted) => localStorage.setItem("paper-width", setWidth(wanted));
const followMasthead = () => (pane.style.top = `${Math.max(0, document.querySelector(".masthead").getBoundingClientRect().bottom)}px`);

function setOpen(isOpen) {
  pane.hidden = !isOpen;
  opener.hidden = isOpen;
  document.body.classList.toggle("has-paper", isOpen);
  if (aside) (isOpen ? context : asideHome).append(aside);
  if (isOpen) openFile(files.value);
}

function toggle() {
  const hadFocus = pane.contains(document.activeElement) || document.activeElement === opener;
  setOpen(pane.hidden);
  if ("staysOpen" in pane.dataset) localStorage.setItem("paper-closed", pane.hidden ? "yes" : "");
  if (hadFocus) (pane.hidden ? opener : byId("paper-close")).focus();
}

function openFile(id) {
  viewer.hidden = files.hidden = !id;
  byId("paper-none").hidden = Boolean(id);
  if (!id) return;
  files.value = id;
  sessionStorage.setItem(fileKey, id);
  const { url } = files.selectedOptions[0].dataset;
  if (viewer.url === url) return;
  viewer.open(url);
  viewer.shown.then(markQuotations);
}

/** The format is that of consensus/passages.py. */
export function decode(code) {
  const [file, page, boxes] = code.split(":");
  return { file, page: Number(page), boxes: boxes.split(";").filter(Boolean).map((box) => ({ page, box: box.split(",").map(Number) })) };
}

export function encode(boxes) {
  const pages = [...new Set(boxes.map((each) => each.page))];
  return pages.map((page) => `${files.value}:${page}:${boxes.flatMap((each) => (each.page === page ? `${each.box}` : [])).join(";")}`);
}

/** Only those that this page shows, so that a highlight is exactly as blind as its answer. */
export function markQuotations() {
  const codes = new Set([...document.querySelectorAll("[data-passage]")].map((link) => link.dataset.passage));
  viewer.mark("is-quoted", [...codes].map(decode).flatMap(({ file, boxes }) => (file === files.value ? boxes : [])));
}

const hasFile = (id) => [...files.options].some((option) => option.value === id);

async function showPassage(code) {
  const { file, page, boxes } = decode(code);
  const id = file === "0" ? files.options[0]?.value : file;
  if (hasFile(id)) files.value = id;
  setOpen(true);
  if (!hasFile(id)) return say(`That quotation is from page ${page} of a file that this study does not have now.`);
  say("");
  await viewer.shown;
  viewer.reveal(viewer.mark("is-shown", boxes)[0] ?? viewer.pages[page - 1]?.element);
}

function stepThroughTerms(by) {
  const sought = terms[currentItem()?.dataset.item];
  setOpen(true);
  if (!sought) return say(currentItem() ? "This item has no search terms. Press / to search." : "Go to an item first.");
  say(`Terms: ${sought.join(", ")}`);
  viewer.stepThrough(sought, by);
}

/** By letter. Each also works with Alt, so that it works in a text box. */
export const actions = {
  p: toggle,
  t: ({ shiftKey }) => stepThroughTerms(shiftKey ? -1 : 1),
  "/": () => {
    setOpen(true);
    viewer.focusSearch();
  },
};

document.addEventListener("keydown", (event) => {
  const { key, code, altKey, ctrlKey, metaKey, target } = event;
  if (ctrlKey || metaKey || target.closest("dialog") || (!altKey && isTyping(event))) return;
  // With Option, a Mac reports another character.
  const action = actions[key.toLowerCase()] ?? (altKey && actions[code.replace("Key", "").replace("Slash", "/").toLowerCase()]);
  if (!action) return;
  event.preventDefault();
  action(event);
});

for (const type of ["focusin", "pointerdown"]) {
  document.addEventListener(type, ({ target }) => {
    const item = target.closest(".field[data-item], .difference");
    if (!item) return;
    current = item;
    pane.dispatchEvent(new Event("current"));
  });
}

document.addEventListener("click", (event) => {
  const { dataset } = event.target.closest("[data-passage], [data-paper]") ?? {};
  if (dataset?.passage) showPassage(dataset.passage);
  else if (dataset) actions[dataset.paper](event);
});
document.addEventListener("htmx:load", markQuotations);
files.addEventListener("change", () => openFile(files.value));

handle.addEventListener("pointerdown", (event) => {
  event.preventDefault();
  handle.setPointerCapture(event.pointerId);
});
handle.addEventListener("pointermove", ({ pointerId, clientX }) => {
  if (handle.hasPointerCapture(pointerId)) resize(document.documentElement.clientWidth - clientX);
});
handle.addEventListener("keydown", (event) => {
  const wanted = { ArrowLeft: pane.offsetWidth + 40, ArrowRight: pane.offsetWidth - 40, Home: 0, End: innerWidth }[event.key];
  if (wanted === undefined) return;
  event.preventDefault();
  resize(wanted);
});

async function upload(chosen) {
  const { url, limit } = byId("paper-upload").dataset;
  const large = chosen.find((file) => file.size > limit);
  if (large) return say(`${large.name} is over the limit of ${limit / 1e6} MB for a PDF.`);
  const body = new FormData();
  for (const file of chosen) body.append("files", file);
  say("Uploading…");
  try {
    const response = await fetch(url, { method: "POST", body, headers: { "X-CSRFToken": csrfToken() } });
    const { notes, documents } = await response.json();
    const added = documents.filter(({ id }) => !hasFile(String(id)));
    for (const { id, name, url } of added) files.appendChild(make("option", { value: id, textContent: name })).dataset.url = url;
    openFile(String(added[0]?.id ?? files.value));
    say(notes.join(" "));
  } catch {
    say("That was not uploaded. Check that you are connected and signed in, and try again.");
  }
}

if (byId("paper-upload")) {
  byId("paper-upload").addEventListener("change", ({ target }) => {
    if (target.files.length) upload([...target.files]);
    target.value = "";
  });
  pane.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  pane.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    upload([...event.dataTransfer.files]);
  });
}

context.hidden = !aside;
context.open = localStorage.getItem("paper-context") === "open";
context.addEventListener("toggle", () => localStorage.setItem("paper-context", context.open ? "open" : ""));
addEventListener("scroll", followMasthead);
addEventListener("resize", () => {
  setWidth(keptWidth());
  followMasthead();
});
if (hasFile(sessionStorage.getItem(fileKey))) files.value = sessionStorage.getItem(fileKey);
setWidth(keptWidth());
followMasthead();
setOpen("staysOpen" in pane.dataset && files.length > 0 && !localStorage.getItem("paper-closed") && !isNarrow());
