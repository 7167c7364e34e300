// The controls that narrow the page to some products, ratings and periods, or to a language.
import { choices, choose } from "./address.js";
import { View, data, languages, ratings } from "./data.js";
import { $, make, number, reviews } from "./dom.js";
import { figure } from "./evidence.js";

const MENUS = { language: [...languages.keys()], low: ratings, high: ratings, since: data.periods, until: data.periods };

export function setUpFilters() {
  const sizes = data.products.map(() => 0);
  data.cells.product.forEach((product, cell) => product !== null && (sizes[product] += data.cells.reviews[cell]));
  const box = (name, index) =>
    make("label", {}, make("input", { type: "checkbox", value: name }), ` ${name} (${number(sizes[index])})`);
  $("#products div").append(...data.products.map(box));
  $("#products").hidden = data.products.length < 2;
  $("#products").onchange = () => choose({ product: [...$("#products").querySelectorAll(":checked")].map((own) => own.value) });
  for (const [name, values] of Object.entries(MENUS)) {
    const select = $(`#${name}`);
    select.append(new Option("Any", ""), ...values.map((value) => new Option(languages.get(value) ?? value, value)));
    select.parentElement.hidden = values.length < 2;
    select.onchange = () => choose({ [name]: select.value });
  }
  $("#search").oninput = () => choose({ search: $("#search").value }, { replace: choices().has("search") });
  $("#clear").onclick = () => location.assign("#");
}

export function drawFilters(view) {
  const chosen = choices();
  const products = chosen.getAll("product");
  for (const box of $("#products").querySelectorAll("input")) box.checked = products.includes(box.value);
  $("#products summary").textContent = view.filter.products.length ? `${view.filter.products.length} of the products` : "All products";
  for (const name of Object.keys(MENUS)) $(`#${name}`).value = chosen.get(name) ?? "";
  if (document.activeElement !== $("#search")) $("#search").value = chosen.get("search") ?? "";
  $("#clear").hidden = !view.words.length;

  const { count, rating } = view.totals();
  const whole = view.words.length ? ` of ${number(new View({}).reviews)}` : "";
  const rest = [rating !== null && `mean rating ${rating.toFixed(2)}`, ...view.words].filter(Boolean);
  $("#scope").replaceChildren(figure(reviews(count), view, undefined, { count }), [whole, ...rest].join(" · "));
  $("#few").hidden = count >= 30;
}
