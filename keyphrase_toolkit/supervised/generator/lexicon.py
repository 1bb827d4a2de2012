"""The generator's tokens, and the words that they may spell."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Self

import numpy as np
from tokenizers import Tokenizer

from keyphrase_toolkit.storage.folder import FolderWriter, SavedFolder
from keyphrase_toolkit.text.languages import ENGLISH, Language

START, END, SEPARATOR = range(3)
SPECIAL_TOKENS = 3
UNKNOWN = -1

Tokens = tuple[int, ...]

_WORD = re.compile(r"[^\W_]+(?:[-‐–/&.'’][^\W_]+)*[+#]{0,2}")


class Lexicon:
    """A phrase is made of words that some training label has, so none is ever a fragment.

    The decoder's tokens are three special ones, and then `subwords`, which are the backbone's ids.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        words: Iterable[str],
        subwords: Iterable[int],
        language: Language,
    ) -> None:
        """Words come commonest first. Subwords that they need are added after those given."""
        self.language = language
        added = tokenizer.get_added_tokens_decoder()
        special = {number for number, token in added.items() if token.special}
        words = list(dict.fromkeys(words))
        cuts = tokenizer.encode_batch([f" {word}" for word in words], add_special_tokens=False)
        known = {
            word: cut.ids
            for word, cut in zip(words, cuts, strict=True)
            if cut.ids and special.isdisjoint(cut.ids)
        }
        needed = sorted({number for ids in known.values() for number in ids})
        self.subwords = np.array(list(dict.fromkeys([*subwords, *needed])), dtype=np.int64)
        self.by_subword = np.full(max(tokenizer.get_vocab().values()) + 1, UNKNOWN)
        self.by_subword[self.subwords] = SPECIAL_TOKENS + np.arange(len(self.subwords))
        self._tokens = {word: tuple(self.by_subword[ids].tolist()) for word, ids in known.items()}
        self._words = {tokens: word for word, tokens in reversed(self._tokens.items())}

    @classmethod
    def of(
        cls,
        tokenizer: Tokenizer,
        phrases: Iterable[str],
        *,
        whole: bool,
        earlier: Self | None,
        language: Language = ENGLISH,
    ) -> Self:
        """Build one from labels. An earlier lexicon's tokens keep their numbers."""
        elided = {word for word in language.function_words if word.endswith("'")}
        counts = Counter(word for phrase in phrases for word in language.words_of(phrase))
        usable = (w for w in counts if _WORD.fullmatch(w) or w.lower() in elided)
        words = sorted(usable, key=lambda word: (-counts[word], word))
        if earlier:
            return cls(tokenizer, [*words, *earlier._tokens], earlier.subwords.tolist(), language)
        return cls(
            tokenizer, words, sorted(tokenizer.get_vocab().values()) if whole else (), language
        )

    @classmethod
    def read(cls, folder: SavedFolder, tokenizer: Tokenizer, language: Language) -> Self:
        words = json.loads(folder.file("generator-words").read_bytes())
        return cls(tokenizer, words, folder.array("generator-subwords").tolist(), language)

    def write(self, folder: FolderWriter) -> None:
        folder.json("generator-words", json.dumps(list(self._tokens)))
        folder.array("generator-subwords", self.subwords)

    def __len__(self) -> int:
        return SPECIAL_TOKENS + len(self.subwords)

    def tokens(self, phrase: str) -> Tokens:
        """Return a phrase's tokens, or none unless every word is known."""
        words = [self._tokens.get(word, ()) for word in self.language.words_of(phrase)]
        return tuple(token for word in words for token in word) if all(words) else ()

    def phrase(self, tokens: Sequence[int]) -> str:
        """Spell the tokens; "" for an unknown word, a stutter or a function word at an end."""
        words = self._words_of(tuple(tokens))
        ends, function_words = words[:1] + words[-1:], self.language.function_words
        loose = any(word.lower() in function_words and not word.isupper() for word in ends)
        stutters = any(word == following for word, following in pairwise(words))
        return "" if loose or stutters else " ".join(self.language.glued(words))

    def _words_of(self, tokens: Tokens) -> list[str]:
        from_here: dict[int, list[str]] = {len(tokens): []}
        for start in reversed(range(len(tokens))):
            for end in list(from_here):  # the longest word first
                if word := self._words.get(tokens[start:end]):
                    from_here[start] = [word, *from_here[end]]
                    break
        return from_here.get(0, [])
