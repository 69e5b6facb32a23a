// Which words the choice of product rests on: the query is parsed again without each in turn.

import { byId, cut, element, quoted, styled, weave } from "./dom.js";
import { parseAll } from "./server.js";

const MOST_TRIALS = 40, SHOWN_CUES = 3;

export async function showCues(answer, setup, signal) {
  const { text, central, explanation } = answer;
  byId("cues").replaceChildren();
  if (!setup.is_shop || explanation.overridden || !explanation.candidates.some(({ label }) => label === "product")) return;
  const pieces = piecesOf(answer);
  if (!pieces.length || pieces.length > MOST_TRIALS || (!central && pieces.length < 2)) return;
  const without = pieces.map(({ start, end }) => cut(text, 0, start) + cut(text, end));
  const trials = await parseAll(without, {}, signal).catch(() => null);
  if (!trials) return;
  const cues = pieces
    .map(({ start, end }, at) => ({ words: cut(text, start, end), instead: trials[at].central }))
    .filter(({ instead }) => !isSameProduct(central, instead));
  const lines = cues.slice(0, SHOWN_CUES).map(({ words, instead }) =>
    element("li", {}, `Without ${quoted(words)}, the answer would be ${instead ? quoted(instead.text) : "no product"}.`));
  byId("cues").replaceChildren(
    lines.length ? element("ul", {}, ...lines) : element("p", {}, "No other word tips it: without any one of them, the choice stays the same."),
    ...attention(answer));
}

const isSameProduct = (a, b) => (a && b ? a.text.endsWith(b.text) || b.text.endsWith(a.text) : !a && !b);

// Each other span whole, and the words between the spans.
function piecesOf({ text, spans, central }) {
  const words = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ index, segment }) => {
      const start = [...text.slice(0, index)].length;
      return { start, end: start + [...segment].length };
    })
    .filter((word) => spans.every((span) => word.end <= span.start || span.end <= word.start));
  return [...spans.filter((span) => span.start !== central?.start), ...words].toSorted((a, b) => a.start - b.start);
}

// Only the winner's, and only where it had another product to beat.
function attention({ text, spans, central, explanation: { candidates, tokens } }) {
  const weights = candidates.find(({ start, end, label }) => label === "product" && start === central?.start && end === central.end)?.attention;
  if (!weights || spans.filter(({ label }) => label === "product").length < 2) return [];
  const ranges = tokens.map(([start, end]) => ({ start, end })), most = Math.max(...weights);
  const heat = weave(text, ranges, (words, _, at) => styled(element("span", { className: "heat" }, words), "--heat", (0.7 * weights[at]) / most));
  return [element("details", {},
    element("summary", {}, "Where the model looked"),
    element("p", {}, ...heat),
    element("p", { className: "note" }, `A stronger shade had more of its attention as it judged ${quoted(central.text)}.`))];
}
