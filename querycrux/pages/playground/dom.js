// Building the page. Strings are appended as text, so nothing in a query is ever read as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function styled(made, variable, value) {
  made.style.setProperty(variable, value);
  return made;
}

// The server's offsets count code points, which a JavaScript string's own indices don't.
export const cut = (text, start, end) => [...text].slice(start, end).join("");

// The text in pieces, with each of the ranges replaced by what `dress` makes of its words.
export function weave(text, ranges, dress) {
  const characters = [...text], pieces = [];
  let done = 0;
  ranges.forEach((range, at) => {
    const start = Math.max(range.start, done);
    pieces.push(characters.slice(done, start).join(""), dress(characters.slice(start, range.end).join(""), range, at));
    done = Math.max(done, range.end);
  });
  return [...pieces, characters.slice(done).join("")];
}

export const percent = (share) => `${Math.round(100 * share)}%`;

export const shortened = (text) => ([...text].length > 40 ? `${cut(text, 0, 40)}…` : text);

export const quoted = (text) => `“${shortened(text)}”`;

// JSON in which whatever is short stands on one line.
export function pretty(value, indent = "") {
  const flat = JSON.stringify(value, null, 1).replace(/([[{])\n */g, "$1").replace(/\n *([\]}])/g, "$1").replace(/\n */g, " ");
  if (indent.length + flat.length <= 50 || typeof value !== "object" || !value) return flat;
  const isList = Array.isArray(value), inner = `${indent} `;
  const lines = Object.entries(value).map(([key, part]) => `${inner}${isList ? "" : `${JSON.stringify(key)}: `}${pretty(part, inner)}`);
  return `${isList ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}

export function enableCopying() {
  for (const button of document.querySelectorAll("[data-copies]")) {
    button.addEventListener("click", async () => {
      const source = byId(button.dataset.copies);
      try {
        await navigator.clipboard.writeText(source.textContent);
        button.textContent = "Copied";
      } catch {  // browsers give the clipboard only to pages from localhost or over HTTPS
        getSelection().selectAllChildren(source);
        button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
  }
}
