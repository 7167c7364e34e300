// The lists of problems, themes and requests.
import { itemFor, itemsOf } from "./data.js";
import { $, hint, make, number, paged, percent, reviews } from "./dom.js";
import { figure, openEvidence } from "./evidence.js";

const RANKED = 10;
const PROBLEMS_OF_A_THEME = 3;

export function drawRankings(view) {
  const problems = view.ranked(itemsOf("problem", "negative"));
  for (const section of document.querySelectorAll(".ranking")) {
    const { type, kind } = section.dataset;
    const ranked = view.ranked(itemsOf(type, kind).filter((item) => !item.apart));
    const entry = ({ item, count }) => {
      const button = make(
        "button",
        { className: "entry", onclick: () => openEvidence(view, item) },
        make("span", {}, make("strong", {}, item.name), " ", type === "problem" && make("small", {}, item.theme)),
        make("span", { className: "count" }, number(count), " ", make("small", {}, percent(count / view.reviews))),
        make("span", { className: "bar", style: `width: ${(100 * count) / ranked[0].count}%` }),
      );
      const own = type === "theme" && kind === "negative" ? problems.filter((p) => p.item.theme === item.name) : [];
      const parts = own.slice(0, PROBLEMS_OF_A_THEME).map((p) => figure(`${p.item.name} ${number(p.count)}`, view, p.item));
      return make("li", {}, button, make("div", { className: "words" }, ...(parts.length ? parts : [item.words.filter((words) => words !== item.name).join("; ")])));
    };
    $("div", section).replaceChildren(ranked.length ? paged(ranked, entry, RANKED) : hint("None in these reviews."));
  }
  drawVerdicts(view);
}

function drawVerdicts(view) {
  const sides = [["positive", "praise it"], ["negative", "fault it"]].flatMap(([kind, verb]) => {
    const item = itemFor({ kind, theme: "overall" });
    const count = item ? view.count(item) : 0;
    return count ? [figure(reviews(count), view, item), ` ${count === 1 ? verb.replace(" ", "s ") : verb}. `] : [];
  });
  $("#verdicts").hidden = !sides.length;
  $("#verdicts span").replaceChildren(...sides);
}
