// Opens the reviews behind a figure.
import { data } from "./data.js";
import { $, KIND_NAMES, make, number, paged, reviews } from "./dom.js";
import { quote, termsOf } from "./quotes.js";

const AT_ONCE = 40;

export function openReviews(title, note, found, terms, kind = "neutral") {
  const dialog = $("#evidence");
  $("h2", dialog).textContent = title;
  $(".hint", dialog).textContent = note;
  $(".quotes", dialog).replaceChildren(paged(found, (review) => quote(review, terms(review)), AT_ONCE, make("ul", { className: kind })));
  dialog.showModal();
  dialog.scrollTop = 0;
}

// Without an item, the evidence is all the view's reviews. A rise gives its own `since` and `count`.
export function openEvidence(view, item, { since, count = view.count(item) } = {}) {
  const marks = (review) => review.marks.filter((mark) => item && mark.includes(item.item, 4));
  const all = data.reviews.filter((review) => !item || marks(review).length);
  const found = all.filter((review) => view.lets[review.cell] && !(since && !(review.date >= since)));
  const note = found.length >= count ? `${reviews(count)}.`
    : found.length ? `The page holds ${number(found.length)} of these ${reviews(count)}.`
    : `The page has no room for these ${reviews(count)}, which --mentions lists. These are others like them.`;
  const wordings = item?.words.length > 1 ? ` Worded as: ${item.words.join("; ")}.` : "";
  const title = [item?.name ?? "Reviews", KIND_NAMES[item?.kind], ...view.words, since && `since ${since}`];
  const terms = (review) => termsOf(review, marks(review));
  openReviews(title.filter(Boolean).join(" · "), note + wordings, found.length ? found : all, terms, item?.kind);
}

// Makes a figure that opens its evidence. `view` may be a function, so that it is made only when wanted.
export function figure(label, view, item, details = {}) {
  if (details.count === 0) return label;
  const onclick = () => openEvidence(typeof view === "function" ? view() : view, item, details);
  return make("button", { className: "figure", onclick }, label);
}
