// The phrases of an answer, in lists and marked in the text. Users' text enters only as text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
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

export function scored(tag, text, note, score) {
  const bar = element("span", "bar");
  bar.style.setProperty("--score", Math.max(score, 0));
  const name = element("span", "name", element("bdi", "", text), " ", element("small", "", note));
  return element(tag, "phrase", name, bar, element("span", "score", score.toFixed(2)));
}

// A term with no id of its own has its text for one.
function noted({ text, acronym, term_id: id }, note) {
  const notes = [note, acronym && acronym !== text && `short form ${acronym}`, id !== text && id];
  return notes.filter(Boolean).join(" · ");
}

function row(phrase, rank, inOneList) {
  if (!phrase.present) {
    const note = noted(phrase, inOneList && "not in the text");
    return scored("li", phrase.text, note, phrase.score);
  }
  const times = phrase.spans.length > 1 && `${phrase.spans.length} times`;
  const button = scored("button", phrase.text, noted(phrase, times), phrase.score);
  button.dataset.rank = rank;
  button.addEventListener("click", () => single(button.ariaPressed === "true" ? null : rank));
  return element("li", "", button);
}

// Picks out one phrase's occurrences, or with null shows them all again.
function single(rank) {
  const article = document.querySelector("article");
  article.classList.toggle("singled", rank !== null);
  for (const button of document.querySelectorAll("button.phrase")) {
    button.ariaPressed = String(button.dataset.rank === String(rank));
  }
  for (const piece of article.querySelectorAll("mark")) {
    piece.classList.toggle("chosen", piece.dataset.ranks.split(" ").includes(String(rank)));
  }
  article.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

// Subjects come as one list by score, whether the text has them or not.
export function showPhrases(sent, phrases, inOneList) {
  for (const field of ["title", "text"]) {
    byId(`marked-${field}`).replaceChildren(highlighted(sent[field], field, phrases));
    byId(`marked-${field}`).hidden = !sent[field].trim();
  }
  for (const list of document.querySelectorAll(".lists ol")) {
    list.replaceChildren();
    list.parentNode.hidden = (list.id === "terms") !== inOneList;
  }
  for (const [rank, phrase] of phrases.entries()) {
    const kind = phrase.present ? "present" : "absent";
    byId(inOneList ? "terms" : kind).append(row(phrase, rank, inOneList));
  }
  single(null);
}
