import { call, onSubmit, tell } from "./calls.js";
import { recall, restoreText, showExample } from "./draft.js";
import { scored, showPhrases } from "./phrases.js";
import { copy, download } from "./saving.js";

const byId = (id) => document.getElementById(id);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const languageName = (code) => new Intl.DisplayNames("en", { type: "language" }).of(code);

const form = byId("extract");
let served = {};
let shown = null;

function request() {
  const sent = { title: byId("title").value, text: byId("text").value };
  for (const field of form.querySelectorAll("[type=number]")) {
    if (field.value && !field.disabled) sent[field.id] = field.valueAsNumber;
  }
  for (const name of ["seed_words", "stop_phrases"]) {
    const phrases = byId(name).value.split(/[,;，、]/).map((own) => own.trim()).filter(Boolean);
    if (phrases.length) sent[name] = phrases;
  }
  if (byId("language").value) sent.language = byId("language").value;
  return sent;
}

async function extract() {
  const sent = request();
  if (!(sent.title + sent.text).trim()) throw new Error("Paste a text first.");
  const headers = { "Content-Type": "application/json" };
  const received = await call("extract", { method: "POST", headers, body: JSON.stringify(sent) });
  return { sent, received };
}

function markOutdated(message) {
  byId("outdated").textContent = message;
  byId("answer").classList.toggle("outdated", Boolean(message));
}

function checkOutdated() {
  if (!shown) return;
  const changed = JSON.stringify(request()) !== JSON.stringify(shown.sent);
  markOutdated(changed ? "Out of date: the text or a setting has changed. Press “Find keyphrases”." : "");
  if (changed) form.querySelector(".status:not(.failed)")?.replaceChildren();
}

function markFailed() {
  if (shown) markOutdated("Out of date: the last try failed, and these phrases are from before it.");
}

function showAnswer(answer) {
  const { sent, received } = (shown = answer);
  const phrases = received.keyphrases;
  const inOneList = Boolean(sent.subjects ?? served.subjects);
  byId("welcome").hidden = true;
  byId("result").hidden = false;
  showPhrases(sent, phrases, inOneList);
  document.querySelector("article").lang = received.language ?? "";
  byId("sent").textContent = JSON.stringify(sent, null, 2);
  byId("received").textContent = JSON.stringify(received, null, 2);
  for (const button of byId("saving").querySelectorAll("button")) button.disabled = !phrases.length;
  tell(byId("saved"), "");
  checkOutdated();
  byId("answer").scrollIntoView({ block: "nearest" });
  const present = phrases.filter((phrase) => phrase.present).length;
  const found = inOneList ? counted(phrases.length, "subject") : `${present} present and ${phrases.length - present} absent`;
  return `Found ${found}${received.language ? `, reading it as ${languageName(received.language)}` : ""}.`;
}

async function search() {
  const query = byId("query").value.trim();
  if (!query) throw new Error("Type a word first.");
  return [query, await call(`search?${new URLSearchParams({ query, top_k: 8, close: true })}`)];
}

function showHits([query, hits]) {
  const row = (hit) => scored("li", hit.text, `in ${counted(hit.documents, "document")}`, hit.similarity);
  byId("hits").replaceChildren(...hits.map(row));
  if (!hits.length) return `Nothing in the bank is close to “${query}”.`;
  return `Found ${counted(hits.length, "phrase")} close to “${query}”.`;
}

function showServed(health) {
  const { mode, preset, language, languages, finds_language: finds, bank, vocabulary } = (served = health);
  const ownBank = bank ? `Bank of ${counted(bank.documents, "document")}` : "No bank";
  const source = mode === "supervised" ? "Trained model" : ownBank;
  const reads = finds ? "finds the language" : languageName(language);
  const facts = [source, vocabulary && "your vocabulary", reads, `${preset} preset`];
  byId("served").textContent = facts.filter(Boolean).join(" · ");
  byId("search").hidden = !bank;
  byId("example").hidden = !(finds ? languages.includes("en") : language === "en");
  byId("subjects").disabled = byId("subjects").parentNode.hidden = !vocabulary;
  const choices = languages.map((code) => new Option(languageName(code), code));
  byId("language").append(...choices.sort((a, b) => a.text.localeCompare(b.text)));
  if (!finds) byId("language").options[0].text = `as served (${reads})`;
  byId("language").parentNode.hidden = languages.length < 2;
  recall(byId("language"));
  if (!bank && !vocabulary && mode !== "supervised") {
    byId("no-absent").textContent = "This server has no other documents and no model to draw them from.";
  }
}

onSubmit(form, extract, showAnswer, markFailed);
onSubmit(byId("search"), search, showHits, () => byId("hits").replaceChildren());
form.addEventListener("input", checkOutdated);
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});
// The browser cannot point at a bad number that is folded away.
byId("steering").addEventListener("invalid", () => (byId("steering").open = true), true);
byId("example").addEventListener("click", () => {
  showExample();
  form.requestSubmit();
});
byId("restore").addEventListener("click", restoreText);
byId("copy").addEventListener("click", () => {
  const copied = copy(shown.received);
  const done = `Copied ${counted(shown.received.keyphrases.length, "phrase")}.`;
  tell(byId("saved"), copied ? done : "The browser did not allow copying. Download the list.", !copied);
});
for (const button of document.querySelectorAll("[data-suffix]")) {
  button.addEventListener("click", () => download(shown.received, button.dataset.suffix));
}
call("health").then(showServed, (error) => (byId("served").textContent = error.message));
