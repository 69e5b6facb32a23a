// The page follows its query: from the box to the address, to the server, and to each part of the answer.

import { showAnswer } from "./answer.js";
import { showCues } from "./cues.js";
import { byId, element, enableCopying } from "./dom.js";
import { startMending } from "./mending.js";
import { showReasons } from "./reasons.js";
import { setUpSearch, showHits, showRequest } from "./search.js";
import { ask } from "./server.js";

const TYPING_PAUSE_MS = 100, NOTICEABLE_MS = 400;
const box = byId("query"), main = document.querySelector("main");
let setup, typing, round = new AbortController();

async function update() {
  round.abort();  // whatever an earlier query still brings, a reply or a failure, is dropped
  const { signal } = (round = new AbortController()), query = box.value;
  history.replaceState(null, "", query ? `?${new URLSearchParams({ q: query.toWellFormed() })}` : location.pathname);
  byId("failure").hidden = true;
  const waiting = setTimeout(() => signal.aborted || settle("Waiting for the server…", { isBusy: true }), NOTICEABLE_MS);
  try {
    setup ??= adopt((await ask("playground/setup", null, signal)).reply);
    if (!query.trim()) return settle("", { isHidden: true });
    const started = performance.now();
    const { reply, version } = await ask("parse", { query, explain: true, today: today() }, signal);
    const took = Math.round(performance.now() - started);
    showAnswer(reply, setup);
    showReasons(reply, setup);
    startMending(reply, setup);
    settle(`model ${version} · ${took} ms there and back`, { isHidden: false });
    showCues(reply, setup, signal);
    showRequest(query, signal);
    showHits(query, signal);
  } catch (error) {
    if (signal.aborted) return;
    settle("", { isHidden: true });
    byId("cause").textContent = error.message;
    byId("failure").hidden = false;
  } finally {
    clearTimeout(waiting);
  }
}

const today = () => new Date().toLocaleDateString("sv");  // Sweden writes YYYY-MM-DD

function settle(status, { isHidden = main.hidden, isBusy = false }) {
  byId("status").textContent = status;
  main.hidden = isHidden;
  main.ariaBusy = isBusy;
}

function adopt(given) {
  document.body.classList.toggle("slots", !given.is_shop);
  for (const part of [box, byId("spans"), byId("examples")]) part.lang = given.language;
  const choose = ({ target }) => {
    box.value = target.textContent;
    update();
  };
  byId("examples").replaceChildren(...given.examples.map((example) => element("button", { onclick: choose }, example)));
  setUpSearch(given, () => showRequest(box.value, round.signal));
  return given;
}

function afterTyping(event) {
  clearTimeout(typing);
  if (!event.isComposing) typing = setTimeout(update, TYPING_PAUSE_MS);  // half-typed pinyin is no query
}

box.addEventListener("input", afterTyping);
box.addEventListener("compositionend", afterTyping);
byId("retry").addEventListener("click", update);
enableCopying();
box.value ||= new URLSearchParams(location.search).get("q") ?? "";
update();
