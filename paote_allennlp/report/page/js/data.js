// Unpacks what Python counted, and adds up the cells that a filter lets through.
import { $ } from "./dom.js";

const packed = atob($("#data").textContent);
const bytes = new Uint8Array(packed.length).map((_, index) => packed.charCodeAt(index));
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
export const data = await new Response(unpacked).json();

const { cells } = data;
export const languages = new Map(data.languages);
export const ratings = [...new Set(cells.rating)].filter((value) => value !== null).sort((a, b) => a - b);

export const itemsOf = (type, kind) => data.items.filter((item) => item.type === type && item.kind === kind);

export function itemFor({ kind = "negative", theme, problem }) {
  const items = itemsOf(problem ? "problem" : "theme", kind);
  return items.find((item) => item.theme === theme && item.name === (problem ?? theme));
}

// A filter may have `products`, a `language`, a range of ratings from `low` to `high`, and one of periods from `first` to `last`.
export class View {
  constructor(filter) {
    const within = (value, low, high) =>
      (low === undefined && high === undefined) || (value !== null && !(value < low) && !(value > high));
    this.filter = filter;
    this.lets = cells.reviews.map(
      (_, cell) =>
        (!filter.products?.length || filter.products.includes(cells.product[cell])) &&
        (!filter.language || filter.language === cells.language[cell]) &&
        within(cells.rating[cell], filter.low, filter.high) &&
        within(cells.period[cell], filter.first, filter.last),
    );
    this.reviews = this.count();
  }

  narrowed(changes) {
    return new View({ ...this.filter, ...changes });
  }

  // Visits the cells of an item, or without one those of all the reviews.
  each(item, visit) {
    const counts = item?.counts ?? cells.reviews;
    for (let index = 0, cell = 0; index < counts.length; index++) {
      cell = item ? cell + item.steps[index] : index;
      if (this.lets[cell]) visit(counts[index], cells.rating[cell], cells.period[cell]);
    }
  }

  count(item) {
    let total = 0;
    this.each(item, (count) => (total += count));
    return total;
  }

  totals(item) {
    const totals = new Totals();
    this.each(item, (count, rating) => totals.add(count, rating));
    return totals;
  }

  byPeriod(item) {
    const totals = data.periods.map(() => new Totals());
    this.each(item, (count, rating, period) => totals[period]?.add(count, rating));
    return totals;
  }

  ranked(items) {
    const counted = items.map((item) => ({ item, count: this.count(item) })).filter(({ count }) => count);
    return counted.sort((a, b) => b.count - a.count || (a.item.name < b.item.name ? -1 : 1));
  }

  get words() {
    const { products = [], language, low, high, first, last } = this.filter;
    const range = (from, to) =>
      from === to ? from : from === undefined ? `up to ${to}` : to === undefined ? `from ${from}` : `${from} to ${to}`;
    const rated = range(low, high);
    const period = range(data.periods[first], data.periods[last]);
    const names = products.map((product) => data.products[product]).join(", ");
    return [names, language && `in ${languages.get(language)}`, rated !== undefined && `rated ${rated}`, period].filter(Boolean);
  }
}

class Totals {
  count = 0;
  rated = 0;
  stars = 0;

  add(count, rating) {
    this.count += count;
    if (rating === null) return;
    this.rated += count;
    this.stars += count * rating;
  }

  get rating() {
    return this.rated ? this.stars / this.rated : null;
  }
}
