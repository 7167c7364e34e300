// Displays the figures that were worked out in Python. Text only ever enters as text nodes.
(async () => {
  const $ = (selector, root = document) => root.querySelector(selector);
  const bytes = Uint8Array.from(atob($("#data").textContent), (char) => char.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const data = await new Response(unpacked).json();

  const RANKED = 10;
  const MAX_LISTED = 300;
  const rankings = [...document.querySelectorAll(".ranking")];
  const kinds = rankings.map((section) => section.dataset.kind);
  const polarities = kinds.filter((kind) => kind !== "request");
  const NAMES = { positive: "praise", negative: "complaints", neutral: "opinions", request: "requests" };
  let listed = 20;
  let chart;

  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children.filter(Boolean));
    return element;
  }
  const number = (count) => count.toLocaleString("en");
  const reviews = (count) => `${number(count)} review${count === 1 ? "" : "s"}`;
  const percent = (share) => (share && share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);
  const capital = (text) => text[0].toUpperCase() + text.slice(1);
  const nameOf = (topic) => topic.topic || "(no aspect)";
  const query = () => $("#search").value.trim().toLowerCase();
  const minScore = () => data.minScores[$("#confidence").value];

  function viewOf(select) {
    const product = data.products[select.value];
    return { product, ...data.views[select.value][$("#confidence").value] };
  }

  function searched(topics) {
    const words = (t) => [t.topic, ...t.members, ...kinds.flatMap((kind) => t[kind].words)];
    return topics.filter((t) => !query() || words(t).some((w) => w.toLowerCase().includes(query())));
  }

  function fill(table, headings, rows) {
    const row = ([first, ...rest]) =>
      make("tr", {}, make("th", { scope: "row" }, first), ...rest.map((c) => make("td", {}, c)));
    table.replaceChildren(
      make("thead", {}, make("tr", {}, ...headings.map((h) => make("th", { scope: "col" }, h)))),
      make("tbody", {}, ...rows.map(row)),
    );
  }

  // Evidence

  function sentencesOf(view) {
    const least = minScore();
    return data.sentences.filter((s) => s.score >= least && (!view.product || s.product === view.product));
  }

  function openSentences(title, note, sentences) {
    const item = (s) => {
      const runs = s.runs.map(([text, role]) => (role ? make("mark", { className: role }, text) : text));
      const facts = [
        polarities.length > 1 && s.polarity,
        s.request && "request",
        s.product,
        s.rating !== null && `rated ${s.rating}`,
        s.period,
        `confidence ${s.score.toFixed(2)}`,
      ];
      return make("li", { className: s.polarity }, ...runs, " ", make("small", {}, facts.filter(Boolean).join(" · ")));
    };
    $("#evidence-title").textContent = title;
    $("#evidence .hint").textContent = note;
    $("#evidence ul").replaceChildren(...sentences.map(item));
    $("#evidence").showModal();
    $("#evidence").scrollTop = 0;
  }

  function openEvidence(view, topic, count, kind, periods) {
    const isOfKind = (s) => !kind || (kind === "request" ? s.request : s.polarity === kind);
    const behind = sentencesOf(view).filter(
      (s) => s.topic === topic.topic && isOfKind(s) && (!periods || periods.includes(s.period)),
    );
    const sentences = behind.slice(0, MAX_LISTED);
    const shown = new Set(sentences.map((s) => s.review)).size;
    const note = shown < count ? `A sample: ${number(shown)} of ${reviews(count)}.` : `${reviews(count)}.`;
    const members = topic.members.length > 1 ? ` Worded as: ${topic.members.join(", ")}.` : "";
    const title = [nameOf(topic), NAMES[kind], view.product, periods?.join(", ")];
    openSentences(title.filter(Boolean).join(" · "), note + members, sentences);
  }

  function figure(label, view, topic, count, ...rest) {
    const onclick = () => openEvidence(view, topic, count, ...rest);
    return count ? make("button", { className: "figure", onclick }, label) : label;
  }

  // Sections

  function drawRankings(view) {
    const named = searched(view.topics).filter((topic) => topic.topic);
    const longest = Math.max(...named.flatMap((topic) => kinds.map((kind) => topic[kind].reviews)));
    for (const section of rankings) {
      const { kind, unstated } = section.dataset;
      const entry = (topic) => {
        const { reviews: count, words } = topic[kind];
        return make(
          "button",
          { onclick: () => openEvidence(view, topic, count, kind) },
          make("strong", {}, topic.topic || unstated),
          make("span", { className: "words" }, words.join(", ")),
          make("span", { className: "count" }, number(count)),
          topic.topic && make("span", { className: "bar", style: `width: ${(100 * count) / longest}%` }),
        );
      };
      const count = (topic) => topic[kind].reviews;
      const top = named.filter(count).sort((a, b) => count(b) - count(a)).slice(0, RANKED);
      const items = top.map((topic) => make("li", {}, entry(topic)));
      $("ol", section).replaceChildren(...(top.length ? items : [make("li", { className: "hint" }, "None found.")]));
      const rest = searched(view.topics).filter((topic) => !topic.topic && count(topic));
      $(".unstated", section).replaceChildren(...rest.map(entry));
    }
  }

  function drawMatches(view) {
    $("#matches").hidden = !query();
    if (!query()) return;
    const wanted = query();
    const found = sentencesOf(view).filter((s) => s.runs.map(([text]) => text).join("").toLowerCase().includes(wanted));
    const note = `The first ${number(Math.min(found.length, MAX_LISTED))} of the sentences in this page, which may be a sample.`;
    const onclick = () => openSentences(wanted, note, found.slice(0, MAX_LISTED));
    const label = `Sentences in this page with "${wanted}": ${number(found.length)}`;
    $("#matches").replaceChildren(found.length ? make("button", { className: "figure", onclick }, label) : label);
  }

  function drawComparison(view) {
    $("#comparison").hidden = !$("#other").value;
    if (!$("#other").value) return;
    const views = [view, viewOf($("#other"))];
    const ranked = views.flatMap((v) => searched(v.topics).map((t) => [t.reviews / v.reviews, t]));
    const topics = new Map(ranked.sort(([a], [b]) => b - a).map(([, t]) => [t.topic, t]));
    const cells = (v, name) => {
      const topic = v.topics.find((t) => t.topic === name);
      if (!topic) return polarities.map(() => (v.topics.length < v.topic_count ? "–" : percent(0)));
      return polarities.map((p) => figure(percent(topic[p].reviews / v.reviews), v, topic, topic[p].reviews, p));
    };
    const heading = (v, p) =>
      make("span", {}, capital(NAMES[p]), make("small", {}, `${v.product ?? "All products"} (${number(v.reviews)})`));
    fill(
      $("#comparison table"),
      ["Topic", ...views.flatMap((v) => polarities.map((p) => heading(v, p)))],
      [...topics].slice(0, 15).map(([name, topic]) => [nameOf(topic), ...views.flatMap((v) => cells(v, name))]),
    );
  }

  function drawTrend(view) {
    const topics = searched(view.topics);
    $("#trend").hidden = Object.keys(view.periods).length < 2 || !topics.length;
    if ($("#trend").hidden) return;
    const rising = view.topics.filter((topic) => topic.rise);
    const since = view.recent_periods;
    const warning = (topic) => {
      const { reviews: count, share, earlier_share } = topic.rise;
      const link = figure(percent(share), view, topic, count, "negative", since);
      const after = ` of reviews since ${since[0]}, up from ${percent(earlier_share)}.`;
      return make("li", {}, make("strong", {}, `▲ ${nameOf(topic)}`), ": complaints in ", link, after);
    };
    const calm = polarities.length > 1 ? [make("li", {}, "No complaint is clearly rising.")] : [];
    $("#rising").replaceChildren(...(rising.length ? rising.map(warning) : calm));
    $("#trend-topic").replaceChildren(...topics.map((topic, i) => new Option(nameOf(topic), i)));
    const first = topics.findIndex((topic) => (rising.length ? topic.rise : topic.topic));
    $("#trend-topic").value = Math.max(0, first);
    $("#trend-topic").onchange = () => drawChart(view, topics[$("#trend-topic").value]);
    $("#trend-topic").onchange();
  }

  function drawChart(view, topic) {
    const periods = Object.keys(view.periods);
    const count = (polarity, period) => topic[polarity].periods[period] ?? 0;
    const share = (polarity, period) => count(polarity, period) / view.periods[period];
    const series = (polarity) => {
      const colour = getComputedStyle(document.body).getPropertyValue(`--${polarity}`);
      const dashed = polarity === "positive";
      return {
        label: capital(NAMES[polarity]),
        data: periods.map((period) => share(polarity, period)),
        borderColor: colour,
        backgroundColor: dashed ? "#fff" : colour,
        borderDash: dashed ? [6, 4] : [],
        pointRadius: 4,
      };
    };
    const onClick = (_, [point]) => {
      if (!point) return;
      const [polarity, period] = [polarities[point.datasetIndex], periods[point.index]];
      openEvidence(view, topic, count(polarity, period), polarity, [period]);
    };
    const y = { min: 0, title: { display: true, text: "Share of reviews" }, ticks: { format: { style: "percent", maximumFractionDigits: 1 } } };
    chart?.destroy();
    chart = new Chart($("canvas"), {
      type: "line",
      data: { labels: periods, datasets: polarities.map(series) },
      options: { animation: false, maintainAspectRatio: false, scales: { y }, onClick },
    });
    fill(
      $("#trend table"),
      ["Period", "Reviews", ...polarities.map((p) => capital(NAMES[p]))],
      periods.map((period) => [
        period,
        number(view.periods[period]),
        ...polarities.map((p) => figure(percent(share(p, period)), view, topic, count(p, period), p, [period])),
      ]),
    );
  }

  function drawTopics(view) {
    const topics = searched(view.topics);
    const sides = polarities.length > 1 ? polarities : [];
    const rated = view.rating !== null;
    const rating = (topic) => {
      if (topic.rating === null) return "–";
      const gap = topic.rating - view.rating;
      const label = `${topic.rating.toFixed(2)} (${gap < 0 ? "−" : "+"}${Math.abs(gap).toFixed(2)})`;
      return figure(label, view, topic, topic.reviews);
    };
    const row = (topic) => [
      make("span", {}, nameOf(topic), make("small", {}, topic.members.filter((m) => m !== topic.topic).join(", "))),
      figure(number(topic.reviews), view, topic, topic.reviews),
      ...sides.map((p) => figure(number(topic[p].reviews), view, topic, topic[p].reviews, p)),
      ...(rated ? [rating(topic)] : []),
    ];
    const headings = ["Topic", "Reviews", ...sides.map((p) => capital(NAMES[p])), ...(rated ? ["Rating"] : [])];
    fill($("#topics table"), headings, topics.slice(0, listed).map(row));
    $("#more").hidden = topics.length <= listed;
    $("#topics .hint").textContent = [
      view.topics.length < view.topic_count &&
        `This page holds the ${number(view.topics.length)} leading topics of ${number(view.topic_count)}.`,
      rated && `Rating is the mean of the reviews that mention the topic, against the overall ${view.rating.toFixed(2)}.`,
    ].filter(Boolean).join(" ");
  }

  function draw() {
    const view = viewOf($("#product"));
    $("#summary").textContent = [
      view.product,
      reviews(view.reviews),
      view.rating !== null && `mean rating ${view.rating.toFixed(2)}`,
      minScore() && `confidence ${minScore()} or more`,
      query() && `matching "${query()}"`,
    ].filter(Boolean).join(" · ");
    for (const section of [drawComparison, drawRankings, drawMatches, drawTrend, drawTopics]) section(view);
  }

  const products = () =>
    data.products.map((name, i) => new Option(`${name ?? "All products"} (${number(data.views[i][0].reviews)})`, i));
  $("#product").append(...products());
  $("#other").append(new Option("Nothing", ""), ...products());
  $("#product-control").hidden = $("#other-control").hidden = data.products.length < 2;
  $("#confidence").append(...data.minScores.map((score, i) => new Option(score ? `${score} or more` : "Any", i)));
  $(".controls").oninput = draw;
  $("#more").onclick = () => {
    listed += 60;
    drawTopics(viewOf($("#product")));
  };
  draw();
})();
