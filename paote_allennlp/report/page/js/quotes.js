// Shows a review: the sentences that hold some of its marks, or all of it.
import { data } from "./data.js";
import { make } from "./dom.js";

const AROUND = 120;
const sentences = new Intl.Segmenter("en", { granularity: "sentence" });

// Python counts code points, and JavaScript counts UTF-16 units.
export function termsOf(review, marks) {
  const points = /[\ud800-\udbff]/.test(review.text) && Array.from(review.text);
  const place = (offset) => (points ? points.slice(0, offset).join("").length : offset);
  const terms = marks.flatMap(([aspectStart, aspectEnd, opinionStart, opinionEnd]) => [
    { role: "aspect", start: aspectStart, end: aspectEnd },
    { role: "opinion", start: opinionStart, end: opinionEnd },
  ]);
  return terms.filter(({ start }) => start !== null).map((t) => ({ ...t, start: place(t.start), end: place(t.end) }));
}

export function quote(review, terms) {
  const { text } = review;
  const { product, rating, language } = data.cells;
  terms.sort((a, b) => a.start - b.start);
  const parts = passages(text, terms.length ? terms : [{ start: 0, end: 0 }]);
  const short = parts.flatMap(([start, end]) => [start > 0 && "… ", ...marked(text, terms, start, end), " "]);
  const body = make("p", { lang: language[review.cell] ?? "" }, ...short);
  const facts = [data.products[product[review.cell]], rating[review.cell] !== null && `rated ${rating[review.cell]}`, review.date];
  const item = make("li", {}, body, make("small", {}, facts.filter(Boolean).join(" · ")));
  if (parts.reduce((length, [start, end]) => length + end - start, 0) < text.trimEnd().length) {
    const button = make("button", { className: "figure on-screen", ariaExpanded: "false" }, "Whole review");
    button.onclick = () => {
      const isWhole = body.classList.toggle("whole");
      button.ariaExpanded = String(isWhole);
      body.replaceChildren(...(isWhole ? marked(text, terms, 0, text.length) : short.filter(Boolean)));
    };
    item.append(" ", button);
  }
  return item;
}

function passages(text, terms) {
  const segments = sentences.segment(text.replace(/[\r\n]/g, " "));
  const parts = [];
  for (const term of terms) {
    const first = segments.containing(term.start)?.index ?? 0;
    const closing = segments.containing(Math.max(term.start, term.end - 1));
    const last = closing ? closing.index + closing.segment.length : text.length;
    const start = term.start - first > AROUND ? Math.min(term.start, text.indexOf(" ", term.start - AROUND) + 1 || term.start) : first;
    const end = last - term.end > AROUND ? Math.max(term.end, text.lastIndexOf(" ", term.end + AROUND)) : last;
    if (start <= parts.at(-1)?.[1]) parts.at(-1)[1] = Math.max(end, parts.at(-1)[1]);
    else parts.push([start, end]);
  }
  return parts;
}

function marked(text, terms, start, end) {
  const runs = [];
  for (const term of terms) {
    if (term.start < start || term.end > end) continue;
    runs.push(text.slice(start, term.start), make("mark", { className: term.role }, text.slice(term.start, term.end)));
    start = term.end;
  }
  return [...runs, text.slice(start, end)];
}
