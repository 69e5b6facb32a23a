// The answer: its spans in the query, what it asks for in words, and its JSON.

import { byId, element, percent, pretty, weave } from "./dom.js";

const SHOWN_CATEGORIES = 3;
const NAMES = { category_id: "category id", fits: "must fit", measures: "measure" };

export function showAnswer({ explanation, ...answer }, setup) {
  byId("spans").replaceChildren(...weave(answer.text, answer.spans, (words, span) => marked(words, span, answer.central)));
  const isEmpty = !answer.spans.length && !Object.keys(answer.filters).length && !answer.sort && !answer.corrected;
  byId("nothing").hidden = !isEmpty;
  byId("legend").hidden = !answer.spans.length;
  byId("facts").replaceChildren(...facts(answer, setup));
  byId("json").textContent = pretty(answer);
}

function marked(words, span, central) {
  const mark = element("mark", { className: span.role + (span.start === central?.start ? " central" : "") }, words);
  mark.dataset.tag = `${span.label}${span.role === "wanted" ? "" : ` · ${span.role}`} ${percent(span.confidence)}`;
  return mark;
}

function* facts({ corrected, items, filters, central, sort, categories, remainder }, setup) {
  if (corrected) yield* fact("corrected to", corrected);
  if (setup.is_shop && !central) yield* fact("product", "no product");
  for (const [at, item] of (items.length ? items : [filters]).entries()) {
    if (items.length > 1) yield element("dt", { className: "item" }, `Item ${at + 1}`);
    for (const [name, value] of Object.entries(item)) {
      if (name === "exclude") yield* fact("ruled out", ...Object.entries(value).map(([label, values]) => `${values.join(", ")} (${label})`));
      else yield* fact(NAMES[name] ?? name.replaceAll("_", " "), [value].flat().map(inWords).join(", "));
    }
  }
  if (items.length > 1 && (sort || categories.length || remainder)) yield element("dt", { className: "item" }, "The whole query");
  if (sort) yield* fact("sort order", `${sort.replaceAll("_", " ")} first`);
  if (categories.length) yield* fact("categories", ...categories.slice(0, SHOWN_CATEGORIES).map(category));
  if (remainder) yield* fact("other words", remainder.replace(/(^| )\p{P}+/gu, " "));
}

const fact = (name, ...lines) => [element("dt", {}, name), element("dd", {}, ...lines.map((line) => element("div", {}, line)))];

const category = ({ path, confidence }) => element("span", {}, `${path} `, element("small", {}, percent(confidence)));

// A value, or the bounds of a price or a measure.
function inWords(value) {
  if (typeof value !== "object") return value;
  const { min, max, about, value: exactly, unit } = value;
  const bounds = min != null && max != null ? `${min} to ${max}` : min != null ? `at least ${min}` : `at most ${max}`;
  return `${exactly ?? (about != null ? `about ${about}` : bounds)} ${unit?.replaceAll("_", " ") ?? ""}`.trim();
}
