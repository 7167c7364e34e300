// Draws the page, and draws it again whenever its address changes.
import { chosenFilter } from "./address.js";
import { drawAnalysis } from "./analysis.js";
import { drawComparison } from "./comparison.js";
import { View } from "./data.js";
import { $ } from "./dom.js";
import { drawFilters, setUpFilters } from "./filters.js";
import { drawRankings } from "./rankings.js";
import { drawSearch, drawTopics } from "./topics.js";
import { drawTrend } from "./trend.js";

function drawPage() {
  const view = new View(chosenFilter());
  const kinds = document.body.dataset.kinds.split(" ");
  $("#evidence").close();
  drawFilters(view);
  drawSearch(view);
  drawRankings(view);
  drawTrend(view, drawAnalysis(view), kinds[0]);
  drawComparison(view);
  drawTopics(view, kinds);
}

setUpFilters();
addEventListener("hashchange", drawPage);
drawPage();
