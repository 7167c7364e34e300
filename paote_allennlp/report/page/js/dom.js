// Builds elements and words figures. Text only ever enters the page as text nodes.
export const $ = (selector, root = document) => root.querySelector(selector);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export const hint = (text, tag = "p") => make(tag, { className: "hint" }, text);
export const number = (count) => count.toLocaleString("en");
export const reviews = (count) => `${number(count)} review${count === 1 ? "" : "s"}`;
export const percent = (share) => (share && share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const KIND_NAMES = { positive: "praise", negative: "complaints", neutral: "opinions", request: "requests" };

export function table(headings, rows) {
  const row = ([first, ...rest]) =>
    make("tr", {}, make("th", { scope: "row" }, first), ...rest.map((cell) => make("td", {}, cell)));
  return make(
    "table",
    {},
    make("thead", {}, make("tr", {}, ...headings.map((heading) => make("th", { scope: "col" }, heading)))),
    make("tbody", {}, ...rows.map(row)),
  );
}

// Fills a list with its first entries, and adds a button for the next ones.
export function paged(entries, draw, size, list = make("ol", {}), holder = list) {
  const more = make("button", { className: "more on-screen" }, "Show more");
  const extend = () => {
    const shown = holder.children.length;
    holder.append(...entries.slice(shown, shown + (shown ? 2 * size : size)).map(draw));
    more.hidden = holder.children.length >= entries.length;
    if (shown) $("button", holder.children[shown])?.focus();
  };
  more.onclick = extend;
  extend();
  return make("div", {}, list, more);
}
