// Shows what Python inferred, for all the reviews or for one product: the summary, the drivers and the rises.
import { View, data, itemFor } from "./data.js";
import { $, hint, make, number, percent, reviews, table } from "./dom.js";
import { figure } from "./evidence.js";

const DRIVERS = 10;

export function drawAnalysis(filtered) {
  const { products } = filtered.filter;
  const view = new View({ products: products.length === 1 ? products : [] });
  const { summary, drivers, rises, notes } = data.analyses[products.length === 1 ? products[0] + 1 : 0];
  const scope = `This part is about all ${reviews(view.reviews)}${view.words.map((name) => ` of ${name}`)}. ` +
    "To work it out for your filter, give the same filter to paote report.";
  for (const note of document.querySelectorAll(".unfiltered")) {
    note.textContent = view.words.join() === filtered.words.join() ? "" : scope;
  }
  const risen = (theme, since) => since && { since, count: rises.find((rise) => rise.theme === theme).reviews };
  const sentence = (own) => make("li", {}, figure(own.text, view, itemFor(own), risen(own.theme, own.since) ?? {}));
  $("#summary").hidden = !summary.length;
  $("#summary ul").replaceChildren(...summary.map(sentence));
  $("#drivers .body").replaceChildren(drivers.length ? driverTable(view, drivers.slice(0, DRIVERS)) : hint(notes.drivers));
  $("#drivers .key").hidden = !drivers.length;
  $("#rises").replaceChildren(...(rises.length ? rises.map((rise) => riseLine(view, rise)) : [hint(notes.rises, "li")]));
  return rises;
}

function driverTable(view, drivers) {
  const stars = (value, [low, high], digits) =>
    make("span", {}, value.toFixed(digits), make("small", {}, `${low.toFixed(digits)} to ${high.toFixed(digits)}`));
  const digits = drivers[0].stars_lost < 0.1 ? 3 : 2;
  const row = (driver) => {
    const item = itemFor(driver);
    return [
      make("span", {}, driver.name, !driver.is_clear && make("small", {}, "may be chance")),
      figure(number(driver.reviews), view, item),
      figure(stars(driver.effect, driver.effect_interval, 1), view, item),
      figure(stars(driver.stars_lost, driver.interval, digits), view, item),
    ];
  };
  return table(["Complaint", "Reviews", "Stars off each", "Stars to win"], drivers.map(row));
}

function riseLine(view, rise) {
  const since = figure(percent(rise.share), view, itemFor({ theme: rise.theme }), { since: rise.since, count: rise.reviews });
  const rest = ` of reviews since ${rise.since}, up from ${percent(rise.earlier_share)}.`;
  return make("li", {}, make("strong", {}, `▲ ${rise.name}`), ": complaints in ", since, rest, rise.problem && ` The commonest is "${rise.problem}".`);
}
