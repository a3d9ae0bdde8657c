// <paper-viewer data-url>: one PDF, with selectable text, search and zoom.

import { load, PaperPage } from "./paper-page.js";
import { PaperText } from "./paper-text.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4]; // Of the viewer's width.
const NO_TEXT = "This PDF is a scan and has no text, so it cannot be searched or selected.";

class PaperViewer extends HTMLElement {
  pages = [];
  text = null;
  #zoom = 1;
  #place = 0; // The pages above the top edge, with the fraction of the one that it crosses.
  #found = { spans: [], at: -1, sought: null };
  #part = (name) => this.querySelector(`[data-part=${name}]`);

  connectedCallback() {
    this.scroller = this.#part("pages");
    this.scroller.onscroll = () => this.#scrolled();
    this.scroller.onmousedown = (event) => this.#drag(event);
    this.#part("page").onchange = ({ target }) => this.#goTo(Math.round(target.value) - 1);
    this.#part("find").oninput = () => this.#search(0);
    this.#part("find").onkeydown = (event) => {
      if (event.key === "Enter") this.#search(event.shiftKey ? -1 : 1);
      if (event.key === "Escape") this.scroller.focus();
      if (event.key === "Enter" || event.key === "Escape") event.preventDefault(), event.stopPropagation();
    };
    this.scroller.onkeydown = (event) => {
      const by = { "+": 1, "=": 1, "-": -1 }[event.key];
      if (by && !event.ctrlKey && !event.metaKey) this.press({ zoom: by });
    };
    this.resizing = new ResizeObserver(() => this.#fit());
    this.resizing.observe(this.scroller);
    if (this.dataset.url) this.open(this.dataset.url);
  }

  disconnectedCallback() {
    this.resizing.disconnect();
    this.nearing?.disconnect();
  }

  /** `shown` then tells when its pages are in place, and `read` when its text is. */
  open(url) {
    const pages = (this.pages = []);
    const isWanted = () => this.pages === pages && this.isConnected;
    Object.assign(this, { url, text: null });
    this.#show({ spans: [], at: -1, sought: null });
    this.nearing?.disconnect();
    this.scroller.replaceChildren();
    this.#say("Opening…");
    this.#part("file").href = url;
    this.#part("count").textContent = "";
    this.shown = load(`${url}sizes/`, isWanted).then(
      (sizes) => isWanted() && this.#layOut(sizes),
      ({ message }) => isWanted() && this.#say(`This PDF cannot be shown. ${message}`, "notice-warning"),
    );
    this.read = this.shown
      .then(async () => {
        if (!isWanted() || !pages.length) return;
        const first = pages[Math.floor(this.#place)];
        first.isNear = true;
        await first.draw();
        const words = await load(`${url}words/`, isWanted);
        if (isWanted()) this.#take(new PaperText(words));
      })
      .catch(({ message }) => isWanted() && this.#say(`Its text cannot be searched or selected. ${message}`, "notice-warning"));
  }

  #say(text, tone = "") {
    Object.assign(this.#part("message"), { textContent: text, className: text ? `notice ${tone}` : "" });
  }

  #layOut(sizes) {
    this.pages.push(...sizes.map((size, index) => new PaperPage(this.url, index + 1, size)));
    this.scroller.append(...this.pages.map((page) => page.element));
    this.#part("count").textContent = `of ${sizes.length}`;
    this.#say("");
    const { place = 0, zoom = 1 } = JSON.parse(sessionStorage.getItem(this.url)) ?? {};
    [this.#place, this.#zoom] = [place < sizes.length ? place : 0, zoom];
    this.#fit();
    const near = (entries) => {
      for (const { target, isIntersecting } of entries) {
        const page = this.pages[target.dataset.page - 1];
        page.isNear = isIntersecting;
        if (!isIntersecting) page.release();
      }
      this.#fill();
    };
    this.nearing = new IntersectionObserver(near, { root: this.scroller, rootMargin: "100% 0px" });
    for (const page of this.pages) this.nearing.observe(page.element);
  }

  #take(text) {
    this.text = text;
    const count = text.pages.length;
    const bare = text.pages.flatMap((words, index) => (words.length ? [] : index + 1));
    if (count < this.pages.length) this.#say(`This PDF is long, so only its first ${count} pages can be searched and selected.`);
    else if (bare.length === count) this.#say(NO_TEXT);
    else if (bare.length > count / 2) this.#say(`${bare.length} of its ${count} pages are scans and have no text, so they cannot be searched or selected.`);
    this.#fill();
  }

  /** The pages in and around the view, the nearest first. */
  #fill() {
    const distance = (page) => Math.abs(page.number - 0.7 - this.#place);
    for (const page of this.pages.filter((each) => each.isNear).sort((a, b) => distance(a) - distance(b))) {
      page.draw();
      page.lay(this.text?.pages[page.number - 1] ?? []);
    }
  }

  #fit() {
    this.scroller.style.setProperty("--zoom", this.#zoom);
    this.#goTo(this.#place);
    clearTimeout(this.redrawing);
    this.redrawing = setTimeout(() => this.#fill(), 150);
  }

  #goTo(place) {
    if (!this.pages.length || !this.scroller.clientWidth) return;
    place = place < this.pages.length ? Math.max(0, place) : this.pages.length - 1;
    const { offsetTop, offsetHeight } = this.pages[Math.floor(place)].element;
    this.scroller.scrollTop = offsetTop + (place % 1) * offsetHeight;
    this.#scrolled();
  }

  #scrolled() {
    const { scrollTop, clientWidth, clientHeight } = this.scroller;
    if (!this.pages.length || !clientWidth) return;
    const pageAt = (y) => this.pages.findLast((page) => page.element.offsetTop <= y) ?? this.pages[0];
    const { number, element } = pageAt(scrollTop + 1);
    this.#place = number - 1 + Math.min(0.999, Math.max(0, (scrollTop - element.offsetTop) / element.offsetHeight));
    this.#part("page").value = pageAt(scrollTop + Math.min(clientHeight, element.offsetHeight) / 2).number;
    sessionStorage.setItem(this.url, JSON.stringify({ place: this.#place, zoom: this.#zoom }));
  }

  press({ zoom, step }) {
    if (step) return this.#found.spans.length ? this.#step(Number(step)) : this.#search(Number(step));
    this.#zoom = Number(zoom) ? (ZOOMS[ZOOMS.indexOf(this.#zoom) + Number(zoom)] ?? this.#zoom) : 1;
    this.#fit();
  }

  focusSearch() {
    this.#part("find").select();
  }

  async #search(by) {
    await this.read;
    const phrase = this.#part("find").value.trim();
    if (phrase === this.#found.sought) return this.#step(by);
    const spans = this.text?.find(phrase) ?? [];
    const onwards = spans.findIndex((span) => this.text.wordsIn(span)[0]?.page > this.#place);
    this.#show({ spans, at: Math.max(0, onwards), sought: phrase || null });
  }

  /** Go to the next match of any of these terms, or with -1 the one before. */
  async stepThrough(terms, by) {
    await this.read;
    const sought = `\n${terms}`;
    if (sought === this.#found.sought) return this.#step(by);
    const spans = this.text?.findTerms(terms) ?? [];
    this.#part("find").value = "";
    this.#show({ spans, at: by > 0 ? 0 : spans.length - 1, sought });
  }

  #step(by) {
    const { spans, at } = this.#found;
    this.#show({ ...this.#found, at: (at + by + spans.length) % (spans.length || 1) });
  }

  #show(found) {
    const { spans, at, sought } = found;
    const boxes = (chosen) => chosen.flatMap((span) => this.text.boxes(span));
    if (spans !== this.#found.spans) this.mark("is-match", boxes(spans));
    this.#found = found;
    this.reveal(this.mark("is-found", boxes(spans.slice(at, at + 1)))[0]);
    this.#part("found").textContent = spans.length ? `${at + 1} of ${spans.length}` : sought ? "No match" : "";
  }

  /** Replaces the marks of one kind. */
  mark(kind, boxes) {
    for (const mark of this.querySelectorAll(`mark.${kind}`)) mark.remove();
    return boxes.flatMap(({ page, box }) => this.pages[page - 1]?.mark(kind, box) ?? []);
  }

  reveal(element) {
    if (!element) return;
    const [it, view] = [element.getBoundingClientRect(), this.scroller.getBoundingClientRect()];
    const isAbreast = it.left >= view.left && it.right <= view.right;
    const above = element.matches("mark") ? view.height / 3 : 0;
    this.scroller.scrollBy(isAbreast ? 0 : it.left - view.left - 24, it.top - view.top - above);
    this.#scrolled();
  }

  /** Between words that are placed one by one, a browser's own selection leaps to the page's start or end. */
  #drag(event) {
    const caret = ({ clientX, clientY }) => {
      const page = document.elementFromPoint(clientX, clientY)?.closest(".paper-page");
      return this.contains(page) && this.pages[page.dataset.page - 1].caretAt(clientX, clientY);
    };
    const selection = getSelection();
    const here = event.button === 0 && event.detail !== 2 && caret(event);
    if (!here) return;
    event.preventDefault();
    const start = event.shiftKey && this.selected ? [selection.anchorNode, selection.anchorOffset] : here;
    this.scroller.focus({ preventScroll: true });
    selection.setBaseAndExtent(...start, ...here);
    const extend = (move) => {
      const end = caret(move);
      if (end) selection.setBaseAndExtent(...start, ...end);
    };
    addEventListener("mousemove", extend);
    addEventListener("mouseup", () => removeEventListener("mousemove", extend), { once: true });
  }

  /** The span of the text that is selected, if any is. */
  get selected() {
    const selection = getSelection();
    if (!this.text || selection.isCollapsed || !this.scroller.contains(selection.anchorNode)) return null;
    const range = selection.getRangeAt(0);
    const spans = [...this.querySelectorAll(".paper-words span")].filter((span) => range.intersectsNode(span));
    if (!spans.length) return null;
    const [first, last] = [spans[0], spans.at(-1)];
    const from = Number(first.dataset.from) + (range.startContainer === first.firstChild ? range.startOffset : 0);
    const to = Number(last.dataset.from) + (range.endContainer === last.firstChild ? range.endOffset : last.textContent.length);
    return this.text.text.slice(from, to).trim() ? [from, to] : null;
  }

  get match() {
    return this.#found.spans[this.#found.at] ?? null;
  }
}

customElements.define("paper-viewer", PaperViewer);

// On the window, ahead of the rule that a double click is one press: these buttons are pressed in runs.
addEventListener(
  "click",
  ({ target }) => {
    const button = target.closest("paper-viewer button:is([data-zoom], [data-step])");
    button?.closest("paper-viewer").press(button.dataset);
  },
  true,
);

document.addEventListener("copy", (event) => {
  const viewer = document.activeElement.closest("paper-viewer");
  if (!viewer?.selected) return;
  event.clipboardData.setData("text/plain", viewer.text.text.slice(...viewer.selected).trim());
  event.preventDefault();
});
