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
for (const entry of corpus.documents) {
  for (const mention of entry.mentions) mention.phrase = phrases[mention.phrase];
}

const isPredicted = (mention) => mention.verdict !== "missed";
const isPresent = (mention) => mention.spans.length > 0;

const KINDS = new Map([
  ["", { name: "Predicted", holds: isPredicted }],
  ["present", { name: "Present", holds: (own) => isPredicted(own) && isPresent(own) }],
  ["absent", { name: "Absent", holds: (own) => isPredicted(own) && !isPresent(own) }],
  ["hit", { name: "Hit", holds: (own) => own.verdict === "hit" }],
  ["extra", { name: "Not in gold", holds: (own) => own.verdict === "extra" }],
  ["missed", { name: "Missed", holds: (own) => own.verdict === "missed" }],
]);

function mentionCount(entries, kind) {
  const { holds } = KINDS.get(kind);
  let count = 0;
  for (const entry of entries) for (const mention of entry.mentions) if (holds(mention)) count++;
  return count;
}

// For each phrase, the number of these documents in which it is of this kind.
function documentCounts(entries, kind = "") {
  const { holds } = KINDS.get(kind);
  const counts = new Map();
  for (const entry of entries) {
    const own = new Set();
    for (const mention of entry.mentions) if (holds(mention)) own.add(mention.phrase);
    for (const phrase of own) counts.set(phrase, (counts.get(phrase) ?? 0) + 1);
  }
  return counts;
}

const commonestFirst = (counts) => [...counts].sort((a, b) => b[1] - a[1]);
const predictedCounts = documentCounts(corpus.documents);
