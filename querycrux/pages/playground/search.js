// The engine's request for the query, and the hits of the index that the server was started with.

import { byId, element, pretty } from "./dom.js";
import { ask, parseAll } from "./server.js";

const ENGINE_SECONDS = 15;
let setup, latest = 0;

export function setUpSearch(given, onChange) {
  setup = given;
  byId("fields").value = JSON.stringify(setup.fields);
  byId("engine").value = setup.engine ?? "elasticsearch";
  byId("hits").hidden = !setup.engine;
  for (const control of ["fields", "engine"]) byId(control).addEventListener("input", onChange);
}

export async function showRequest(query, signal) {
  if (!setup.is_shop) return;
  const turn = ++latest, show = (textContent, className) => turn === latest && Object.assign(byId("request"), { textContent, className });
  show("…", "");
  try {
    const options = { fields: JSON.parse(byId("fields").value), engine: byId("engine").value };
    const [answer] = await parseAll([query], options, signal);
    show(answer.error ?? pretty(answer.request), "");
  } catch (error) {
    if (!signal.aborted) show(error instanceof SyntaxError ? 'Write the fields as JSON: {"text": "title", "price": "price"}' : error.message, "bad");
  }
}

export async function showHits(query, signal) {
  if (!setup.engine) return;
  const fill = (make) => ["plain", "ours"].forEach((side) => byId(side).replaceChildren(...make(side)));
  byId("hits-failure").hidden = true;
  fill(() => [note("Searching…")]);
  try {
    const { reply } = await ask("playground/hits", { query }, signal, ENGINE_SECONDS);
    const plainIds = reply.plain.map(({ id }) => id);
    fill((side) => reply[side].length ? reply[side].map((hit, at) => item(hit, side === "ours" && moved(plainIds.indexOf(hit.id), at))) : [note("No results.")]);
  } catch (error) {
    if (signal.aborted) return;
    fill(() => []);
    Object.assign(byId("hits-failure"), { textContent: error.message, hidden: false });
  }
}

const note = (text) => element("p", { className: "note" }, text);

const moved = (before, now) => (before < 0 ? "new" : before > now && `↑ from ${before + 1}`);

const item = ({ id, title }, change) => element("li", { title: `id ${id}` }, `${title} `, element("small", { className: "moved" }, change || ""));
