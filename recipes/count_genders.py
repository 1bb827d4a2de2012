"""Learn from the articles in some texts which endings of a noun show its gender.

    python recipes/count_genders.py CORPUS... --language de

It rewrites `genders.txt` in the language's folder. Only titles and texts are read.
"""

import argparse
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from keyphrase_toolkit import read_corpus
from keyphrase_toolkit.text.concepts.germanic import GENDERS_FILE
from keyphrase_toolkit.text.languages import language_for
from keyphrase_toolkit.text.languages.described import Described

LEAST_SHARE = 0.6
# A short ending is no last part of a compound, so it needs many nouns that agree.
SHORT_ENDING, LEAST_NOUNS, LEAST_AGREEING = 3, 8, 0.75


def genders_in(texts: Iterable[str], language: Described) -> dict[str, str]:
    """Return the gender of each singular noun whose articles mostly agree on it."""
    articles = {w: g for g, words in language.words["articles"].items() for w in words.split()}
    # After a comma it may be a relative pronoun.
    pair = re.compile(rf"(?<!, )\b((?i:{'|'.join(articles)})) (?=(\w{{2,}})(?![\w-]))")
    before_plurals = language.word_list("before_plurals")
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for article, word in pair.findall(text):
            # "die Lehrer" is a plural, though it looks like the lemma.
            if article.lower() not in before_plurals or not word.endswith(("er", "en", "el")):
                votes[word][articles[article.lower()]] += 1
    found = {}
    for word, counts in votes.items():
        [(gender, count)] = counts.most_common(1)
        is_a_noun = (
            word.islower() == language.capitals_mark_names and word not in language.function_words
        )
        if is_a_noun and count > LEAST_SHARE * counts.total() and language.lemmas.get(word) == word:
            found[word.lower()] = gender
    listed = language.words["genders"].items()
    return found | {noun: gender for gender, nouns in listed for noun in nouns.split()}


def endings_of(genders: Mapping[str, str]) -> dict[str, str]:
    """Keep an ending only if most of its nouns have another gender than a shorter one gives."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for noun, gender in genders.items():
        for start in range(len(noun) + 1):
            votes[f"^{noun}"[start:]][gender] += 1
    kept: dict[str, str] = {}
    for ending in sorted(votes, key=len):
        shorter = next((kept[ending[n:]] for n in range(len(ending)) if ending[n:] in kept), "")
        [(gender, count)] = votes[ending].most_common(1)
        is_sure = count >= max(LEAST_NOUNS, LEAST_AGREEING * votes[ending].total())
        if count > votes[ending][shorter] and (len(ending) > SHORT_ENDING or is_sure):
            kept[ending] = gender
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--language", required=True, type=language_for)
    args = parser.parse_args()
    documents = (document for path in args.corpora for document in read_corpus(path))
    genders = genders_in((f"{d.title}\n{d.text}" for d in documents), args.language)
    held_out = dict(list(genders.items())[::10])
    trial = endings_of({noun: gender for noun, gender in genders.items() if noun not in held_out})
    right = sum(
        gender == next((trial[noun[n:]] for n in range(len(noun)) if noun[n:] in trial), "")
        for noun, gender in held_out.items()
    )
    print(f"{len(genders):,} nouns; right for {right / len(held_out):.1%} of a held-out tenth")
    endings = endings_of(genders)
    lines = [
        f"{gender} {line}\n"
        for gender in args.language.words["articles"]
        for line in textwrap.wrap(" ".join(sorted(e for e in endings if endings[e] == gender)), 98)
    ]
    (args.language.folder / GENDERS_FILE).write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
