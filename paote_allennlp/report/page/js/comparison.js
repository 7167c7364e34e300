// Ranks the gaps between two products, and marks those that chance cannot explain.
import { choices, choose } from "./address.js";
import { data } from "./data.js";
import { $, KIND_NAMES, hint, make, percent, reviews, table } from "./dom.js";
import { figure } from "./evidence.js";

const GAPS = 15;
const TESTED_FROM = 5;
const FALSE_MARKS = 0.05;

export function drawComparison(view) {
  if (data.products.length < 2) return;
  const usual = [...new Set([...view.filter.products, 0, 1])];
  const sides = ["one", "other"].map((name, side) => {
    const chosen = data.products.indexOf(choices().get(name));
    const product = chosen < 0 ? usual[side] : chosen;
    const select = $(`#${name}`);
    select.replaceChildren(...data.products.map((own, index) => new Option(own, own, false, index === product)));
    select.onchange = () => choose({ [name]: select.value });
    return view.narrowed({ products: [product] });
  });
  const gaps = sides.every((side) => side.reviews) ? gapsOf(sides).slice(0, GAPS) : [];
  const heading = (side) => make("span", {}, side.words[0], make("small", {}, reviews(side.reviews)));
  const row = ({ item, counts, gap, isClear }) => [
    make("span", { className: item.kind }, item.name, make("small", { className: "kind" }, KIND_NAMES[item.kind])),
    ...sides.map((side, index) => figure(percent(counts[index] / side.reviews), side, item, { count: counts[index] })),
    make(isClear ? "strong" : "span", {}, `${gap < 0 ? "−" : "+"}${Math.abs(100 * gap).toFixed(1)}`, isClear && make("small", {}, "★ clear")),
  ];
  const body = gaps.length ? table(["Theme", ...sides.map(heading), "Gap"], gaps.map(row)) : hint("There is no gap to show. Choose two products that have reviews here.");
  $("#comparison .body").replaceChildren(body);
}

function gapsOf(sides) {
  const [one, other] = sides.map((side) => side.reviews);
  const themes = data.items.filter((item) => item.type === "theme" && !item.apart);
  const rows = themes.map((item) => ({ item, counts: sides.map((side) => side.count(item)) }));
  const tested = rows.filter(({ counts: [a, b] }) => a + b >= TESTED_FROM).length;
  const logFactorials = new Float64Array(one + other + 1);
  for (let n = 2; n < logFactorials.length; n++) logFactorials[n] = logFactorials[n - 1] + Math.log(n);
  const ways = (n, k) => logFactorials[n] - logFactorials[k] - logFactorials[n - k];
  // Fisher's exact test: the chance of a split of a theme's reviews that is at least as uneven.
  const chance = (a, b) => {
    const tails = [0, 0];
    for (let k = Math.max(0, a + b - other); k <= Math.min(one, a + b); k++) {
      const likelihood = Math.exp(ways(one, k) + ways(other, a + b - k) - ways(one + other, a + b));
      if (k <= a) tails[0] += likelihood;
      if (k >= a) tails[1] += likelihood;
    }
    return 2 * Math.min(...tails);
  };
  return rows
    .map((row) => ({ ...row, gap: row.counts[0] / one - row.counts[1] / other }))
    .filter(({ gap }) => gap)
    .map((row) => ({ ...row, isClear: row.counts[0] + row.counts[1] >= TESTED_FROM && chance(...row.counts) < FALSE_MARKS / tested }))
    .sort((a, b) => b.isClear - a.isClear || Math.abs(b.gap) - Math.abs(a.gap));
}
