// One page in the viewer: its image, its marks, and the invisible words that are selected.

export const WHOLE = 10_000;
const MOST_AT_ONCE = 2; // The browser's other connections stay free for saving answers.
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = "100px sans-serif";
const waiting = [];
let active = 0;

export const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
const percent = (part) => `${(100 * part) / WHOLE}%`;

/** JSON or an image, or nothing if it is no longer wanted when its turn comes. Throws what to tell the reviewer. */
export async function load(url, isWanted) {
  if (active < MOST_AT_ONCE) active++;
  else await new Promise((resolve) => waiting.push(resolve));
  try {
    while (isWanted()) {
      const response = await fetch(url).catch(() => null);
      if (!response?.ok || response.redirected) throw new Error("It could not be fetched. Check that you are connected and signed in.");
      if (response.headers.get("Content-Type").startsWith("image/")) return await createImageBitmap(await response.blob());
      const reply = await response.json();
      if (reply.problem) throw new Error(reply.problem);
      if (!reply.busy) return reply;
      await new Promise((resolve) => setTimeout(resolve, 150));
    }
  } finally {
    if (waiting.length) waiting.shift()();
    else active--;
  }
}

export class PaperPage {
  isNear = false;
  #drawnAt = 0;

  constructor(url, number, [width, height]) {
    Object.assign(this, { url, number, width, height });
    this.canvas = make("canvas", { width: 0, height: 0 });
    this.marks = make("div", { className: "paper-marks" });
    this.layer = make("div", { className: "paper-words" });
    this.problem = make("p", { className: "notice notice-warning", hidden: true });
    this.element = make("div", { className: "paper-page", role: "group", ariaLabel: `Page ${number}` });
    this.element.dataset.page = number;
    this.element.style.aspectRatio = `${width} / ${height}`;
    this.element.append(this.canvas, this.marks, this.layer, this.problem);
  }

  async draw() {
    const wanted = Math.ceil(this.element.clientWidth * devicePixelRatio * 1.2);
    if (wanted <= this.#drawnAt) return;
    this.#drawnAt = wanted;
    const isWanted = () => this.isNear && this.element.isConnected && this.#drawnAt === wanted;
    try {
      const image = await load(`${this.url}pages/${this.number}/${wanted}/`, isWanted);
      if (!image || !isWanted()) return;
      Object.assign(this.canvas, { width: image.width, height: image.height }).getContext("2d").drawImage(image, 0, 0);
      this.#drawnAt = Math.max(wanted, image.width);
      this.problem.hidden = true;
      this.element.classList.add("is-drawn");
    } catch ({ message }) {
      this.#drawnAt = 0;
      Object.assign(this.problem, { hidden: false, textContent: `Page ${this.number} cannot be shown. ${message}` });
    }
  }

  /** A long file would otherwise hold every image that was scrolled past. */
  release() {
    this.#drawnAt = this.canvas.width = this.canvas.height = 0;
    this.element.classList.remove("is-drawn");
  }

  lay(words) {
    if (this.layer.firstChild) return;
    const ratio = this.height / this.width;
    for (const { printed, after, left, top, width, height, turns, from } of words) {
      const [along, across] = turns % 2 ? [height * ratio, width] : [width, height * ratio];
      const span = make("span", { textContent: printed + (after && " ") });
      span.dataset.from = from;
      Object.assign(span.style, {
        left: percent(turns === 1 || turns === 2 ? left + width : left),
        top: percent(turns > 1 ? top + height : top),
        // Set large and scaled down, since a browser may refuse small type.
        transform: `rotate(${90 * turns}deg) scale(${along / WHOLE / (ruler.measureText(printed).width / 100 || 1) / 0.1}, ${across / WHOLE / 0.1})`,
      });
      this.layer.append(span);
    }
  }

  /** The place in the text nearest to a point on the screen, as a node and an offset. */
  caretAt(x, y) {
    let [nearest, least] = [null, Infinity];
    for (const span of this.layer.children) {
      const { left, right, top, bottom } = span.getBoundingClientRect();
      const distance = Math.max(left - x, x - right, 0) + 4 * Math.max(top - y, y - bottom, 0) + Math.abs(y - (top + bottom) / 2) / 100;
      if (distance < least) [nearest, least] = [span.firstChild, distance];
    }
    if (!nearest) return null;
    const range = new Range();
    const distances = Array.from({ length: Math.min(nearest.data.trimEnd().length, 200) + 1 }, (_, offset) => {
      range.setStart(nearest, offset);
      const { left, right, top, bottom } = range.getBoundingClientRect();
      return Math.hypot((left + right) / 2 - x, (top + bottom) / 2 - y);
    });
    return [nearest, distances.indexOf(Math.min(...distances))];
  }

  mark(kind, [left, top, width, height]) {
    const mark = make("mark", { className: kind });
    Object.assign(mark.style, { left: percent(left), top: percent(top), width: percent(width), height: percent(height) });
    return this.marks.appendChild(mark);
  }
}
