// An answer as a list, a table or JSON, on the clipboard or in a file.

const COLUMNS = {
  phrase: (phrase) => phrase.text,
  concept: (phrase) => phrase.concept,
  kind: (phrase) => (phrase.present ? "present" : "absent"),
  score: (phrase) => phrase.score,
  occurrences: (phrase) => phrase.spans.length,
  term_id: (phrase) => phrase.term_id ?? "",
};

// The apostrophe keeps a spreadsheet from running a cell as a formula.
function cell(value) {
  const text = String(value).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function table({ keyphrases }) {
  const rows = keyphrases.map((phrase) => Object.values(COLUMNS).map((of) => of(phrase)));
  const lines = [Object.keys(COLUMNS), ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  return `\ufeff${lines.join("")}`; // without the mark, Excel misreads UTF-8
}

const list = ({ keyphrases }) => keyphrases.map((phrase) => `${phrase.text}\n`).join("");

const FORMATS = {
  txt: ["text/plain", list],
  csv: ["text/csv", table],
  json: ["application/json", (answer) => `${JSON.stringify(answer, null, 2)}\n`],
};

export function download(answer, suffix) {
  const [type, write] = FORMATS[suffix];
  const href = URL.createObjectURL(new Blob([write(answer)], { type }));
  Object.assign(document.createElement("a"), { href, download: `keyphrases.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// `navigator.clipboard` is missing where another machine serves the page without TLS.
export function copy(answer) {
  const write = (event) => {
    event.clipboardData.setData("text/plain", list(answer).trimEnd());
    event.preventDefault();
  };
  document.addEventListener("copy", write);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", write);
  return copied;
}
