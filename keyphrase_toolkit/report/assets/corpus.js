// The documents and their phrases, unpacked from the page. A mention is a phrase in a document's
// list, predicted or gold. A text holds a phrase whether or not it is in that list.

async function unpack(base64) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const corpus = await unpack(byId("contents").textContent);
const { phrases, themes, groups, periods } = corpus;
const phraseByKey = new Map(phrases.map((phrase) => [phrase.key, phrase]));
corpus.documents.forEach((doc, number) => {
  doc.number = number;
  doc.holds = doc.holds.map((phrase) => phrases[phrase]);
  doc.groups = [];
  for (const mention of doc.mentions) mention.phrase = phrases[mention.phrase];
});
for (const parts of [themes, groups, periods]) {
  parts.forEach((part, number) => {
    part.number = number;
    part.documents = part.documents.map((doc) => corpus.documents[doc]);
  });
}
for (const theme of themes) for (const doc of theme.documents) doc.theme = theme;
for (const period of periods) for (const doc of period.documents) doc.period = period;
for (const group of groups) for (const doc of group.documents) doc.groups.push(group);

const isPredicted = (mention) => mention.outcome !== "missed";
const isPresent = (mention) => mention.spans.length > 0;

function kindOfMention(name, includes) {
  const phrasesOf = (doc) => doc.mentions.filter(includes).map((mention) => mention.phrase);
  return { name, includes, phrasesOf };
}

// The ways in which a document may have a phrase.
const KINDS = new Map([
  ["", { name: "All", phrasesOf: (doc) => [...doc.holds, ...phrasesOf(doc, "predicted")] }],
  ["held", { name: "In the text", phrasesOf: (doc) => doc.holds }],
  ["predicted", kindOfMention("Predicted", isPredicted)],
  ["present", kindOfMention("Present", (mention) => isPredicted(mention) && isPresent(mention))],
  ["absent", kindOfMention("Absent", (mention) => isPredicted(mention) && !isPresent(mention))],
  ["hit", kindOfMention("Hit", (mention) => mention.outcome === "hit")],
  ["extra", kindOfMention("Not in gold", (mention) => mention.outcome === "extra")],
  ["missed", kindOfMention("Missed", (mention) => mention.outcome === "missed")],
]);
const phrasesOf = (doc, kind) => KINDS.get(kind).phrasesOf(doc);
const holdersOf = (phrase) => corpus.documents.filter((doc) => doc.holds.includes(phrase));

// For each phrase, the number of these documents in which it is of this kind.
function documentCounts(docs, kind) {
  const counts = new Map();
  for (const doc of docs) {
    for (const phrase of new Set(phrasesOf(doc, kind))) {
      counts.set(phrase, (counts.get(phrase) ?? 0) + 1);
    }
  }
  return counts;
}

const knownCounts = new Map();
function corpusCounts(kind) {
  if (!knownCounts.has(kind)) knownCounts.set(kind, documentCounts(corpus.documents, kind));
  return knownCounts.get(kind);
}
const countOf = (phrase, kind) => corpusCounts(kind).get(phrase) ?? 0;
const commonestFirst = (counts) => [...counts].sort((a, b) => b[1] - a[1]);

// A table's rows as objects.
const records = ([header, ...rows]) =>
  rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));

// A document's hits, and the F1 of all its phrases; null if it has no gold.
function scoreOf(doc) {
  if (doc.score === undefined) {
    const [hits, extra, missed] = ["hit", "extra", "missed"].map((k) => phrasesOf(doc, k).length);
    const gold = hits + missed;
    doc.score = gold ? { hits, gold, f1: (200 * hits) / (gold + hits + extra) } : null;
  }
  return doc.score;
}
