// Asking the server. Each call ends with a reply or an Error that says what went wrong.

const PATIENCE_SECONDS = 5;

export async function ask(path, body, signal, seconds = PATIENCE_SECONDS) {
  const deadline = AbortSignal.timeout(1000 * seconds);
  let response, text;
  try {
    const sent = body ? { method: "POST", body: JSON.stringify(body) } : {};
    response = await fetch(path, { ...sent, signal: signal ? AbortSignal.any([signal, deadline]) : deadline });
    text = await response.text();
  } catch {
    throw new Error(deadline.aborted ? `The server did not answer within ${seconds} seconds.` : "The server cannot be reached.");
  }
  signal?.throwIfAborted();
  const reply = response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : null;
  if (!response.ok || !reply) throw new Error(reply?.detail ? `Refused: ${reply.detail}` : `The server failed, with status ${response.status}.`);
  return { reply, version: response.headers.get("querycrux-model") };
}

// Answers for the page's own use. `explain` keeps them out of the query log, and adds nothing to a list.
export async function parseAll(queries, options, signal) {
  return (await ask("parse", { queries, explain: true, ...options }, signal)).reply.results;
}
