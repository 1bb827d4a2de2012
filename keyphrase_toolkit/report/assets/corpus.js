// The documents and their phrases, unpacked from the page. A mention is a phrase in a document.

async function unpack(base64) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const corpus = await unpack(byId("contents").textContent);
const phrases = corpus.phrases.map(([key, label]) => ({ key, label }));
for (const doc of corpus.documents) {
  for (const mention of doc.mentions) mention.phrase = phrases[mention.phrase];
}

const isPredicted = (mention) => mention.outcome !== "missed";
const isPresent = (mention) => mention.spans.length > 0;

const KINDS = new Map([
  ["", { name: "Predicted", includes: isPredicted }],
  ["present", { name: "Present", includes: (mention) => isPredicted(mention) && isPresent(mention) }],
  ["absent", { name: "Absent", includes: (mention) => isPredicted(mention) && !isPresent(mention) }],
  ["hit", { name: "Hit", includes: (mention) => mention.outcome === "hit" }],
  ["extra", { name: "Not in gold", includes: (mention) => mention.outcome === "extra" }],
  ["missed", { name: "Missed", includes: (mention) => mention.outcome === "missed" }],
]);

function mentionCount(docs, kind) {
  const { includes } = KINDS.get(kind);
  let count = 0;
  for (const doc of docs) for (const mention of doc.mentions) if (includes(mention)) count++;
  return count;
}

// For each phrase, the number of these documents in which it is of this kind.
function documentCounts(docs, kind = "") {
  const { includes } = KINDS.get(kind);
  const counts = new Map();
  for (const doc of docs) {
    const distinct = new Set();
    for (const mention of doc.mentions) if (includes(mention)) distinct.add(mention.phrase);
    for (const phrase of distinct) counts.set(phrase, (counts.get(phrase) ?? 0) + 1);
  }
  return counts;
}

const commonestFirst = (counts) => [...counts].sort((a, b) => b[1] - a[1]);
const predictedCounts = documentCounts(corpus.documents);
