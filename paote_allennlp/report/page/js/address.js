// Keeps every choice in the page's address, so that a link, a reload and Back all restore it.
import { data, languages, ratings } from "./data.js";

export const choices = () => new URLSearchParams(location.hash.slice(1));

export function choose(changes, { replace = false } = {}) {
  const next = choices();
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of [values].flat()) if (value) next.append(name, value);
  }
  location[replace ? "replace" : "assign"](`#${next}`);
}

export function chosenFilter() {
  const chosen = choices();
  const rating = (name) => ratings.find((value) => String(value) === chosen.get(name));
  const period = (name) => {
    const index = data.periods.indexOf(chosen.get(name));
    return index < 0 ? undefined : index;
  };
  const products = chosen.getAll("product").map((name) => data.products.indexOf(name));
  return {
    products: products.filter((index) => index >= 0),
    language: languages.has(chosen.get("language")) ? chosen.get("language") : undefined,
    low: rating("low"),
    high: rating("high"),
    first: period("since"),
    last: period("until"),
  };
}
