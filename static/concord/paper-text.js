// A PDF's words as one text. A span of it is [from, to], in characters.

const DASHES = "\\-\u2010-\u2015\u2212";
const MOST_MATCHES = 2000;
const MOST_OF_A_SENTENCE = 400;

/** Without accents and curly quotes, and as long as it was. */
const fold = (text) => text.replace(/[\u00c0-\u024f]/g, (letter) => letter.normalize("NFD")[0]).replace(/[‘’]/g, "'").replace(/·/g, ".");

/** Hyphens and spaces do not count, since line ends and house styles move them. */
function pattern(phrase) {
  const gap = `[\\s${DASHES}]*`;
  const letters = (word) => [...word].map((each) => each.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&")).join(`[${DASHES}]?`);
  return fold(phrase.normalize("NFC")).split(new RegExp(`[\\s${DASHES}]+`)).filter(Boolean).map(letters).join(gap);
}

export class PaperText {
  constructor(pages) {
    let text = "";
    this.pages = pages.map((words, index) =>
      words.map(([printed, left, top, width, height, turns, after]) => {
        const from = text.length;
        text += printed + after;
        return { printed, left, top, width, height, turns, after, page: index + 1, from, to: from + printed.length };
      }),
    );
    this.words = this.pages.flat();
    this.text = text;
    this.folded = fold(text);
  }

  #matches(source, flags) {
    const spans = [];
    for (const found of source ? this.folded.matchAll(new RegExp(source, flags)) : []) {
      if (spans.push([found.index, found.index + found[0].length]) === MOST_MATCHES) break;
    }
    return spans;
  }

  find(phrase) {
    return this.#matches(pattern(phrase), "giu");
  }

  /** A term matches the start of a word. An abbreviation in capitals matches only itself, so "OR" is not "or". */
  findTerms(terms) {
    const spans = terms.filter(pattern).flatMap((term) => {
      const start = `${/^[\p{L}\p{N}]/u.test(term) ? "(?<![\\p{L}\\p{N}])" : ""}${pattern(term)}`;
      return /^[A-Z][A-Z0-9:/]+$/.test(term) ? this.#matches(`${start}s?(?!\\p{L})`, "gu") : this.#matches(`${start}\\p{L}*`, "giu");
    });
    let end = 0;
    return spans.sort((a, b) => a[0] - b[0] || b[1] - a[1]).filter(([from, to]) => from >= end && (end = to));
  }

  wordsIn([from, to]) {
    let [low, high] = [0, this.words.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.words[middle].to > from) high = middle;
      else low = middle + 1;
    }
    while (this.words[high]?.from < to) high++;
    return this.words.slice(low, high);
  }

  sentenceAround([from, to]) {
    const start = Math.max(0, from - MOST_OF_A_SENTENCE);
    const around = this.text.slice(start, to + MOST_OF_A_SENTENCE).replaceAll("\n", " ");
    const sentences = new Intl.Segmenter("en", { granularity: "sentence" }).segment(around);
    const [first, last] = [sentences.containing(from - start), sentences.containing(to - 1 - start)];
    return [start + first.index, start + last.index + last.segment.length];
  }

  /** A box for each line of the span, as { page, box: [left, top, width, height] }. */
  boxes(span) {
    const lines = [];
    let isOpen = false;
    for (const word of this.wordsIn(span)) {
      const share = (at) => Math.min(1, Math.max(0, (at - word.from) / word.printed.length));
      const [start, end] = word.turns < 2 ? span.map(share) : span.map((at) => 1 - share(at)).reverse();
      const { left, top, width, height, page } = word;
      const edges =
        word.turns % 2
          ? [left, top + start * height, left + width, top + end * height]
          : [left + start * width, top, left + end * width, top + height];
      if (isOpen) lines.at(-1).edges = lines.at(-1).edges.map((edge, at) => (at < 2 ? Math.min : Math.max)(edge, edges[at]));
      else lines.push({ page, edges });
      isOpen = word.after === " ";
    }
    return lines.map(({ page, edges: [left, top, right, bottom] }) => ({ page, box: [left, top, right - left, bottom - top].map(Math.round) }));
  }
}
