// Text without its case and accents, and with one kind of apostrophe and of dash.

const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
// Accents, the vowel points of Hebrew and Arabic, and what cannot be seen.
const IGNORED = /[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\p{Default_Ignorable_Code_Point}]/gu;
const NOT_PLAIN = /[^\0-_a-\x7f]/gu;
const foldedCharacters = new Map([["™", " "]]);

function foldedCharacter(character) {
  if (!foldedCharacters.has(character)) {
    const signs = character.replace(/[‘’‛ʼʹ′`´]/, "'").replace(/\p{Pd}/u, "-");
    const letters = signs.normalize("NFKD").toLowerCase().replace(IGNORED, "");
    foldedCharacters.set(character, PLAIN_LETTERS[letters] ?? letters);
  }
  return foldedCharacters.get(character);
}

const folded = (text) => text.replace(NOT_PLAIN, foldedCharacter).toLowerCase();

// A function from a range of the folded text to that of the text, whose length may differ.
function unfolding(text) {
  const origins = [];
  let next = 0;
  for (const { 0: character, index } of text.matchAll(NOT_PLAIN)) {
    while (next < index) origins.push(next++);
    for (let left = foldedCharacter(character).length; left > 0; left--) origins.push(index);
    next += character.length;
  }
  while (next <= text.length) origins.push(next++);
  return (start, end) => {
    while (origins[end] === origins[end - 1]) end++; // a ligature stays whole
    return { start: origins[start], end: origins[end] };
  };
}
