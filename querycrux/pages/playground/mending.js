// Correcting an answer: its spans can be edited, and become a line of markup to copy.

import { byId, cut, element, shortened, weave } from "./dom.js";

const ROLES = ["wanted", "other", "refused"];
let text, marks, setup;

export function startMending(answer, given) {
  [text, setup] = [answer.text, given];
  marks = answer.spans.map(({ start, end, label, role }) => ({ start, end, label, role }));
  byId("selectable").value = text;
  byId("unwritable").hidden = !/\][({]|^\s*(#|- )/.test(text);
  draw();
}

function draw() {
  byId("marks").replaceChildren(...marks.map((mark) => {
    const words = shortened(cut(text, mark.start, mark.end));
    const remove = () => {
      marks = marks.filter((other) => other !== mark);
      draw();
    };
    return element("div", { className: "controls" },
      element("b", {}, words),
      menu(mark, "label", setup.labels, words),
      setup.is_shop ? menu(mark, "role", ROLES, words) : "",
      element("button", { onclick: remove, ariaLabel: `Remove ${words}` }, "Remove"));
  }));
  write();
}

function menu(mark, key, choices, words) {
  const onchange = ({ target }) => {
    mark[key] = target.value;
    write();
  };
  const options = [...new Set([...choices, mark[key]])].map((choice) => new Option(choice, choice, false, choice === mark[key]));
  return element("select", { onchange, ariaLabel: `The ${key} of ${words}` }, ...options);
}

function write() {
  const pieces = weave(text, marks, (words, { label, role }) => `[${words}](${label}${role === "wanted" ? "" : `/${role}`})`);
  const isPhrase = byId("phrase").checked && marks.length > 0;
  byId("phrase").disabled = !marks.length;
  byId("teaching").hidden = isPhrase;
  byId("line").textContent = isPhrase ? `... ${pieces.slice(1, -1).join("")} ...` : pieces.join("").trim();
}

function markSelection() {
  const { selectionStart, selectionEnd } = byId("selectable");
  const selected = text.slice(selectionStart, selectionEnd);
  if (!selected.trim()) return byId("selectable").focus();
  const start = [...text.slice(0, selectionEnd - selected.trimStart().length)].length, end = start + [...selected.trim()].length;
  const replaced = marks.filter((mark) => mark.start < end && start < mark.end);
  const { label, role } = replaced.at(-1) ?? { label: setup.is_shop ? "product" : setup.labels[0], role: "wanted" };
  marks = [...marks.filter((mark) => !replaced.includes(mark)), { start, end, label, role }].toSorted((a, b) => a.start - b.start);
  draw();
}

byId("mark").addEventListener("click", markSelection);
byId("phrase").addEventListener("change", write);
