"""Write everyday English for `train_tagger.py`, from two Debian packages.

apt-get install wordnet-base fortunes
python recipes/general_english.py > general.jsonl
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path

WORDNET = Path("/usr/share/wordnet")
FORTUNES = Path("/usr/share/games/fortunes")
FORTUNE_FILES = "education food law literature medicine news people politics science sports work"
SENTENCES_PER_DOCUMENT = 25


def wordnet_sentences() -> Iterator[str]:
    """Definitions and examples of use: few words each, over a very wide vocabulary."""
    for part in ("noun", "verb", "adj", "adv"):
        for line in (WORDNET / f"data.{part}").read_text(encoding="utf-8").splitlines():
            for piece in line.partition(" | ")[2].split("; "):
                sentence = piece.strip(' ".')
                if sentence.count(" ") >= 3:
                    yield f"{sentence[0].upper()}{sentence[1:]}."


def fortune_sentences() -> Iterator[str]:
    for name in FORTUNE_FILES.split():
        for fortune in (FORTUNES / name).read_text(encoding="utf-8").split("\n%\n"):
            yield " ".join(fortune.partition("\t-- ")[0].split())


def main() -> None:
    sentences = [*wordnet_sentences(), *fortune_sentences()]
    random.Random(0).shuffle(sentences)
    for first in range(0, len(sentences), SENTENCES_PER_DOCUMENT):
        print(json.dumps({"text": " ".join(sentences[first : first + SENTENCES_PER_DOCUMENT])}))


if __name__ == "__main__":
    main()
