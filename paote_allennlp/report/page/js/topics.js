// The table of topics, and the search through everything that the page holds.
import { choices } from "./address.js";
import { data } from "./data.js";
import { $, KIND_NAMES, capital, hint, make, number, paged, reviews, table } from "./dom.js";
import { figure, openReviews } from "./evidence.js";

const LISTED = 15;

export function drawTopics(view, kinds) {
  const topics = new Map();
  for (const { item, count } of view.ranked(data.items.filter((own) => own.type === "topic"))) {
    const topic = topics.get(item.name) ?? { name: item.name, apart: item.apart, total: 0 };
    topics.set(item.name, { ...topic, [item.kind]: { item, count }, total: topic.total + count });
  }
  const ranked = [...topics.values()].sort((a, b) => b.total - a.total);
  const isRated = kinds.includes("negative") && view.totals().rated > 0;
  const row = (topic) => {
    const rating = isRated && topic.negative ? view.totals(topic.negative.item).rating : null;
    const cells = kinds.map((kind) => (topic[kind] ? figure(number(topic[kind].count), view, topic[kind].item) : "0"));
    if (isRated) cells.push(rating === null ? "–" : figure(rating.toFixed(2), view, topic.negative.item));
    return make("tr", {}, make("th", { scope: "row" }, topic.name), ...cells.map((cell) => make("td", {}, cell)));
  };
  const shell = table(["Topic", ...kinds.map((kind) => capital(KIND_NAMES[kind])), ...(isRated ? ["Rating of complainers"] : [])], []);
  const named = ranked.filter((topic) => !topic.apart);
  $("#topics .body").replaceChildren(named.length ? paged(named, row, LISTED, shell, $("tbody", shell)) : hint("None in these reviews."));
  const own = ranked.filter((topic) => topic.apart).slice(0, 6).map((topic) => topic.name);
  $("#own-names").textContent = own.length ? `These name the product as a whole, and are not ranked: ${own.join(", ")}. Search finds them.` : "";
}

export function drawSearch(view) {
  const query = (choices().get("search") ?? "").trim().toLowerCase();
  $("#found").hidden = !query;
  if (!query) return;
  const items = data.items.filter((item) => [item.name, ...item.words].some((words) => words.toLowerCase().includes(query)));
  const line = ({ item, count }) =>
    make("li", { className: item.kind }, figure(`${item.name}: ${reviews(count)}`, view, item), " ", make("small", {}, `${item.type}, ${KIND_NAMES[item.kind]}`));
  const ranked = view.ranked(items);
  const pattern = new RegExp(query.replace(/[^\w\s]/g, "\\$&"), "gi");
  const found = data.reviews.filter((review) => view.lets[review.cell] && review.text.search(pattern) >= 0);
  const terms = ({ text }) => [...text.matchAll(pattern)].map((match) => ({ role: "aspect", start: match.index, end: match.index + match[0].length }));
  const label = `${reviews(found.length)} on this page ${found.length === 1 ? "has" : "have"} these letters`;
  const open = () => openReviews(query, `${label}.`, found, terms);
  $("#found .body").replaceChildren(
    ranked.length ? paged(ranked, line, 8) : hint("No theme, problem or topic on this page has such a name."),
    make("p", {}, found.length ? make("button", { className: "figure", onclick: open }, label) : `${label}.`),
  );
}
