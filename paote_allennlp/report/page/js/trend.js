// Draws the rating and one theme over time. A period without reviews stays on the axis, as a gap.
import { choices, choose } from "./address.js";
import { data, itemsOf } from "./data.js";
import { $, KIND_NAMES, capital, number, percent, reviews, table } from "./dom.js";
import { figure, openEvidence } from "./evidence.js";

const FEW = 20;
const charts = {};

export function drawTrend(view, rises, kind) {
  $("#trend").hidden = data.periods.length < 2 || !view.reviews;
  if ($("#trend").hidden) return;
  const themes = view.ranked(itemsOf("theme", kind).filter((item) => !item.apart)).map(({ item }) => item);
  const named = (name) => themes.find((item) => item.name === name);
  const theme = named(choices().get("trend")) ?? named(rises[0]?.theme) ?? themes[0];
  const select = $("#trend-theme");
  select.replaceChildren(...themes.map((item) => new Option(item.name, item.name, false, item === theme)));
  select.onchange = () => choose({ trend: select.value });

  const [all, own] = [view.byPeriod(), theme && view.byPeriod(theme)];
  const { first = 0, last = all.length - 1 } = view.filter;
  const points = data.periods.slice(first, last + 1).map((name, index) => {
    const period = first + index;
    const { count, rating } = all[period];
    const made = own?.[period].count ?? 0;
    return { name, count, rating, made, share: count ? made / count : null, view: () => view.narrowed({ first: period, last: period }) };
  });
  const isRated = points.some(({ rating }) => rating !== null);
  const label = capital(KIND_NAMES[kind]);
  $("#rating-chart").parentElement.hidden = !isRated;
  $("#theme-chart").parentElement.hidden = select.parentElement.hidden = !theme;
  if (isRated) drawChart("#rating-chart", points, "rating", "Mean rating", "--positive", {});
  const shares = { min: 0, ticks: { format: { style: "percent", maximumFractionDigits: 1 } } };
  if (theme) drawChart("#theme-chart", points, "share", `${label}: ${theme.name}`, `--${kind}`, shares, theme);

  const row = (point) => [
    point.name,
    figure(number(point.count), point.view, undefined, { count: point.count }),
    ...(isRated ? [point.rating === null ? "–" : figure(point.rating.toFixed(2), point.view)] : []),
    point.count ? figure(percent(point.share), point.view, theme, { count: point.made }) : "–",
  ];
  $("#trend .body").replaceChildren(table(["Period", "Reviews", ...(isRated ? ["Rating"] : []), label], points.map(row)));
}

function drawChart(selector, points, value, label, colourName, axis, item) {
  const colour = getComputedStyle(document.body).getPropertyValue(colourName);
  const line = {
    type: "line",
    label,
    data: points.map((point) => point[value]),
    borderColor: colour,
    backgroundColor: colour,
    pointBackgroundColor: points.map(({ count }) => (count < FEW ? "#fff" : colour)),
    pointRadius: 4,
    pointHitRadius: 12,
  };
  const bars = { type: "bar", label: "Reviews", data: points.map(({ count }) => count), yAxisID: "reviews", backgroundColor: "#dde1e6" };
  const onClick = (_, [chosen]) => {
    const point = points[chosen?.index];
    if (item ? point?.made : point?.count) openEvidence(point.view(), item);
  };
  const footer = ([{ dataIndex }]) => points[dataIndex].count < FEW ? `Only ${reviews(points[dataIndex].count)}` : "";
  charts[selector]?.destroy();
  charts[selector] = new Chart($(selector), {
    data: { labels: points.map(({ name }) => name), datasets: [line, bars] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: { tooltip: { callbacks: { footer } } },
      scales: { y: axis, reviews: { position: "right", grid: { display: false }, ticks: { precision: 0 } } },
      onClick,
    },
  });
}
