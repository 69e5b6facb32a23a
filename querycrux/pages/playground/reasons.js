// Why the answer is what it is, from the scores of the very decision that gave it.

import { byId, element, percent, quoted, shortened, styled } from "./dom.js";

const SHOWN_RIVALS = 5, LEAST_SHARE = 0.005, LEAST_SLOT_SCORE = 0.05;

export function showReasons(answer, setup) {
  const [verdict, rows] = answer.explanation.overridden
    ? ["A line of overrides.txt matches this query and sets the answer, so the model's own scores are left out.", []]
    : setup.is_shop ? choiceOfProduct(answer) : choiceOfSlots(answer);
  byId("verdict").textContent = verdict;
  byId("rivals").replaceChildren(...rows.map(bar));
}

function choiceOfProduct({ central, explanation: { candidates, no_product: none = 1 } }) {
  const all = products(candidates, central), chosen = all.find((product) => product.isChosen);
  const rivals = all.filter((product) => !product.isChosen && product.share >= LEAST_SHARE);
  const nothing = { name: "no product", share: none, isChosen: !central };
  // A product that plainly lost is shown too: that it was weighed at all is what a reader wants to know.
  const losers = all.filter((product) => !product.isChosen && product.share < LEAST_SHARE && product.isLikelyName);
  const rows = [...(chosen ? [chosen] : []), ...[...rivals, ...losers].slice(0, SHOWN_RIVALS), nothing];
  if (!central && !all.length) return ["No product is wanted: none of these words looks like a product's name.", []];
  if (!central) {
    const belief = `No product is wanted. The model gives that ${percent(none)} of its belief`;
    return [`${belief}, and it names a product only when the products together have more than half.`, [nothing, ...rows.slice(0, -1)]];
  }
  if (!chosen) return [`${quoted(central.text)} is the wanted product.`, []];
  const sentences = [
    `${quoted(central.text)} is the wanted product. The model divides its belief among the words that could name one, and this gets ${percent(chosen.share)}.`,
    Math.abs(central.confidence - chosen.share) > 0.03 && `Going by rows that it was not trained on, such an answer is right ${percent(central.confidence)} of the time.`,
    chosen.likeliest.toLowerCase() !== central.text.toLowerCase() && `That includes ${quoted(chosen.likeliest)}, which counts as the same answer.`,
    rivals[0]?.share > chosen.share && `${quoted(rivals[0].name)} has more in all, but spread over several ways to cut it.`,
    none > chosen.share && "A product is named because the products together have more than half.",
  ];
  return [sentences.filter(Boolean).join(" "), rows];
}

// Candidates that end together, or repeat one name, count as one answer. The decision treats them so.
function products(candidates, central) {
  const found = [];
  const isAlike = (a, b) => a.end === b.end || a.text.toLowerCase() === b.text.toLowerCase();
  for (const candidate of candidates.filter(({ label }) => label === "product").toSorted((a, b) => b.central - a.central || b.crf - a.crf)) {
    const isChosen = Boolean(central && isAlike(candidate, central));
    let product = found.find((other) => (isChosen ? other.isChosen : !other.isChosen && isAlike(other.first, candidate)));
    if (!product) {
      const name = isChosen ? central.text : candidate.text;
      found.push((product = { name, first: candidate, likeliest: candidate.text, share: 0, isChosen }));
    }
    product.share = Math.min(1, product.share + candidate.central);
    product.isLikelyName ||= candidate.crf >= 0.5;
  }
  return found.toSorted((a, b) => b.share - a.share);
}

function choiceOfSlots({ spans, explanation: { candidates } }) {
  const rows = candidates
    .map(({ text, start, end, label, crf }) => ({
      name: text, label, share: crf,
      isChosen: spans.some((span) => span.start === start && span.end === end && span.label === label),
    }))
    .filter((row) => row.isChosen || row.share >= LEAST_SLOT_SCORE);
  if (!rows.length) return ["None of these words looks like a value of any label.", []];
  return ["Each bar is the chance that those words are one value of that label. The likely ones are kept, and of two that overlap, the likelier.", rows];
}

function bar({ name, label, share, isChosen }) {
  return element("div", { className: isChosen ? "rival chosen" : "rival" },
    element("span", {}, `${isChosen ? "✓ " : ""}${shortened(name)} `, element("small", {}, label ?? "")),
    styled(element("span", { className: "bar" }), "--share", `${100 * share}%`),
    element("span", { className: "number" }, percent(share)));
}
