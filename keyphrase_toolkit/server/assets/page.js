// Users' text enters the page only as text nodes.

const byId = (id) => document.getElementById(id);

const NUMBERS = ["top_k", "absent_k", "min_score", "diversity", "min_words", "max_words"];
const LISTS = ["seed_words", "stop_phrases"];
const EXAMPLE = {
  title: "Heat Pumps and Battery Storage in Older Houses",
  text:
    "We followed forty older houses through two winters after their gas boilers were replaced " +
    "by air-source heat pumps. Half of the houses also had battery storage, charged overnight " +
    "on a time-of-use tariff. The heat pumps raised electricity use by a third, but battery " +
    "storage moved most of it away from the evening, so peak demand hardly changed. Wall " +
    "insulation did more for the electricity bill than the size of the heat pump did.",
};

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

async function call(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Check that kptk serve is still running.");
  });
  if (response.ok) return response.json();
  const { cause, remedy } = await response.json().catch(() => ({}));
  if (!cause) throw new Error(`The server answered with status ${response.status}.`);
  throw new Error(`Refused: ${cause}. ${remedy}.`);
}

// Shows how the work goes, and drops an answer that a later request has overtaken.
function onSubmit(form, ask, show) {
  const status = form.querySelector(".status");
  let latest = 0;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const turn = ++latest;
    status.classList.remove("failed");
    status.textContent = "Working…";
    const outcome = await ask().catch((error) => error);
    if (turn !== latest) return;
    const failed = outcome instanceof Error;
    status.classList.toggle("failed", failed);
    status.textContent = failed ? outcome.message : show(outcome);
  });
}

// Offsets count code points, and JavaScript's strings do not. Spans may overlap, so the text is
// cut at every edge, and each piece lists the phrases that cover it.
function highlighted(text, field, phrases) {
  const characters = Array.from(text);
  const edges = phrases.flatMap((phrase, rank) =>
    phrase.spans
      .filter((span) => span.field === field)
      .flatMap(({ start, end }) => [[start, rank, 1], [end, rank, -1]]),
  );
  const pieces = new DocumentFragment();
  const depths = phrases.map(() => 0);
  let done = 0;
  for (const [place, rank, step] of edges.sort(([a], [b]) => a - b)) {
    if (place > done) {
      const piece = characters.slice(done, place).join("");
      const ranks = depths.flatMap((depth, covering) => (depth ? [covering] : []));
      pieces.append(ranks.length ? mark(piece, ranks, phrases) : piece);
      done = place;
    }
    depths[rank] += step;
  }
  pieces.append(characters.slice(done).join(""));
  return pieces;
}

function mark(piece, ranks, phrases) {
  const made = element("mark", "", piece);
  made.dataset.ranks = ranks.join(" ");
  made.title = ranks.map((rank) => phrases[rank].text).join("\n");
  return made;
}

function scored(tag, text, note, score) {
  const bar = element("span", "bar");
  bar.style.setProperty("--score", Math.max(score, 0));
  const name = element("span", "name", element("bdi", "", text), " ", element("small", "", note));
  return element(tag, "phrase", name, bar, element("span", "score", score.toFixed(2)));
}

// A term with no id of its own has its text for one.
function noted({ text, acronym, term_id: id }, note) {
  return [note, acronym !== text && acronym, id !== text && id].filter(Boolean).join(" · ");
}

function absentRow(phrase) {
  return scored("li", phrase.text, noted(phrase, phrase.source), phrase.score);
}

function presentRow(phrase, rank) {
  const times = phrase.spans.length > 1 ? `×${phrase.spans.length}` : "";
  const button = scored("button", phrase.text, noted(phrase, times), phrase.score);
  button.ariaPressed = "false";
  button.addEventListener("click", () => single(button.ariaPressed === "true" ? null : rank));
  return element("li", "", button);
}

// Picks out one phrase's occurrences, or with null shows them all again.
function single(rank) {
  const article = document.querySelector("article");
  article.classList.toggle("singled", rank !== null);
  for (const [own, button] of byId("present").querySelectorAll("button").entries()) {
    button.ariaPressed = String(own === rank);
  }
  for (const piece of article.querySelectorAll("mark")) {
    piece.classList.toggle("chosen", piece.dataset.ranks.split(" ").includes(String(rank)));
  }
  article.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

async function extract() {
  const sent = { title: byId("title").value, text: byId("text").value };
  if (!(sent.title + sent.text).trim()) throw new Error("Paste a text first, or try the example.");
  for (const name of NUMBERS) {
    if (byId(name).value) sent[name] = byId(name).valueAsNumber;
  }
  for (const name of LISTS) {
    const phrases = byId(name).value.split(/[,;，、]/).map((own) => own.trim()).filter(Boolean);
    if (phrases.length) sent[name] = phrases;
  }
  const headers = { "Content-Type": "application/json" };
  return [sent, await call("extract", { method: "POST", headers, body: JSON.stringify(sent) })];
}

function showPhrases([sent, received]) {
  const present = received.keyphrases.filter((phrase) => phrase.present);
  const absent = received.keyphrases.filter((phrase) => !phrase.present);
  for (const field of ["title", "text"]) {
    byId(`marked-${field}`).replaceChildren(highlighted(sent[field], field, present));
    byId(`marked-${field}`).hidden = !sent[field];
  }
  byId("present").replaceChildren(...present.map(presentRow));
  byId("absent").replaceChildren(...absent.map(absentRow));
  byId("sent").textContent = JSON.stringify(sent, null, 2);
  byId("received").textContent = JSON.stringify(received, null, 2);
  byId("welcome").hidden = true;
  byId("result").hidden = false;
  single(null);
  byId("answer").scrollIntoView({ block: "nearest" });
  return `Found ${present.length} present and ${absent.length} absent.`;
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function showHits(hits) {
  const row = (hit) => scored("li", hit.text, counted(hit.documents, "document"), hit.similarity);
  byId("hits").replaceChildren(...hits.map(row));
  return `Found ${counted(hits.length, "phrase")}.`;
}

function showServed({ mode, preset, language, bank, vocabulary }) {
  const ownBank = bank ? `Bank of ${counted(bank.documents, "document")}` : "No bank";
  const source = mode === "supervised" ? "Trained model" : ownBank;
  const languageName = new Intl.DisplayNames("en", { type: "language" }).of(language);
  const facts = [source, vocabulary && "your vocabulary", languageName, `${preset} preset`];
  byId("served").textContent = facts.filter(Boolean).join(" · ");
  byId("search").hidden = !bank;
  byId("example").hidden = language !== "en";
  if (!bank && !vocabulary && mode !== "supervised") {
    byId("no-absent").textContent = "These need a server with --bank, --model or --mode supervised.";
  }
}

const form = byId("extract");
onSubmit(form, extract, showPhrases);
onSubmit(
  byId("search"),
  () => call(`search?${new URLSearchParams({ query: byId("query").value, top_k: 8 })}`),
  showHits,
);
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});
// The browser cannot point at a bad number that is folded away.
byId("steering").addEventListener("invalid", () => (byId("steering").open = true), true);
byId("example").addEventListener("click", () => {
  byId("title").value = EXAMPLE.title;
  byId("text").value = EXAMPLE.text;
  form.requestSubmit();
});
call("health").then(showServed, (error) => (byId("served").textContent = error.message));
