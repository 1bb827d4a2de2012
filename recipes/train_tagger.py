"""Train the small word-class tagger that ships with kptk, and report how it follows its teacher.

    python recipes/train_tagger.py CORPUS... --out phrase_bank/mining/tagger_en

Only titles and texts are read. The teacher tags them, so the training tags are model-labelled.
"""

import argparse
import random
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc
from thinc.api import Adam, fix_random_seed, set_dropout_rate

from keyphrase_toolkit import Document, read_corpus
from keyphrase_toolkit.text.grammar.base import WordClass
from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS
from keyphrase_toolkit.text.words import split_words
from phrase_bank.mining.tagger import PosTagger, load_tagger, load_word_class_tagger

Tagged = tuple[list[str], str]

WIDTH = 48
ARCHITECTURE = {
    "@architectures": "spacy.Tagger.v2",
    "tok2vec": {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {
            "@architectures": "spacy.MultiHashEmbed.v2",
            "width": WIDTH,
            "attrs": ["NORM", "PREFIX", "SUFFIX", "SHAPE"],
            "rows": [9000, 150, 1500, 200],
            "include_static_vectors": False,
        },
        "encode": {
            "@architectures": "spacy.MaxoutWindowEncoder.v2",
            "width": WIDTH,
            "depth": 3,
            "window_size": 1,
            "maxout_pieces": 2,
        },
    },
}
CLASSES = "".join(WordClass)
HELD_OUT_SHARE = 0.04
NOUN_PHRASE = re.compile("[AGNP]*[NP]")


def teach(teacher: PosTagger, documents: list[Document]) -> list[Tagged]:
    """The teacher takes Title Case for names, so it is shown titles in sentence case."""
    tagged: list[Tagged] = []
    for first in range(0, len(documents), 100):
        batch = documents[first : first + 100]
        titles = [forms for document in batch if (forms := forms_of(document.title))]
        texts = [forms for document in batch if (forms := forms_of(document.text))]
        plain = [[t[0], *(w.lower() if w.istitle() else w for w in t[1:])] for t in titles]
        tagged += zip(titles + texts, teacher.tag(plain + texts), strict=True)
    return tagged


def forms_of(text: str) -> list[str]:
    return [word.form for word in split_words(text)]


def title_case(forms: list[str]) -> list[str]:
    return [w.title() if w.islower() and w not in FUNCTION_WORDS else w for w in forms]


def lower_case(forms: list[str]) -> list[str]:
    return [form.lower() for form in forms]


def passages(tagged: list[Tagged], rng: random.Random) -> Iterator[Tagged]:
    """A sentence or two at a time, in each letter case that people write, and some bare phrases."""
    for forms, classes in tagged:
        start = 0
        for end in range(1, len(forms) + 1):
            if end < len(forms) and (forms[end - 1] != "." or rng.random() < 0.4):
                continue
            stop = end - 1 if end - start > 1 and forms[end - 1] == "." else end
            stop = stop if rng.random() < 0.2 else end
            words, tags = forms[start:stop], classes[start:stop]
            start = end
            case = rng.random()
            if case < 0.1:
                words = lower_case(words)
            elif case < 0.18:
                words = title_case(words)
            elif case < 0.2:
                words = [word.upper() for word in words]
            yield words, tags
            if rng.random() < 0.15 and (phrases := list(NOUN_PHRASE.finditer(tags))):
                phrase = rng.choice(phrases)
                first, *rest = words[phrase.start() : phrase.end()]
                yield [first[0].upper() + first[1:], *rest], phrase[0]


def train(tagged: list[Tagged], epochs: int) -> Any:
    fix_random_seed(0)
    rng = random.Random(0)
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("tagger", config={"model": ARCHITECTURE})
    for label in CLASSES:
        tagger.add_label(label)
    nlp.initialize()
    model = tagger.model
    set_dropout_rate(model, 0.05)
    optimizer = Adam(0.0)
    one_hot = np.eye(len(CLASSES), dtype=np.float32)
    for epoch in range(epochs):
        examples = list(passages(tagged, rng))
        rng.shuffle(examples)
        loss = 0.0
        for first in range(0, len(examples), 64):
            batch = examples[first : first + 64]
            optimizer.learn_rate = 0.004 * (1 - (epoch + first / len(examples)) / epochs)
            guesses, backprop = model.begin_update([Doc(nlp.vocab, words) for words, _ in batch])
            errors = [
                guess - one_hot[[tagger.labels.index(tag) for tag in tags]]
                for guess, (_, tags) in zip(guesses, batch, strict=True)
            ]
            backprop(errors)
            model.finish_update(optimizer)
            loss += sum(float((error**2).sum()) for error in errors)
        print(f"epoch {epoch + 1}: squared error {loss:,.0f}", flush=True)
    return nlp


def save(nlp: Any, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    nlp.config.to_disk(folder / "config.cfg")
    (folder / "tagger.msgpack").write_bytes(nlp.get_pipe("tagger").to_bytes(exclude=["vocab"]))


def agreement(
    student: PosTagger, held_out: list[Tagged], recase: Callable[[list[str]], list[str]]
) -> tuple[float, float]:
    """Return the agreement on classes (names and nouns as one), and F1 of whole noun phrases."""
    guesses = student.tag([recase(forms) for forms, _ in held_out])
    ours = "x".join(guesses).replace("P", "N")
    theirs = "x".join(classes for _, classes in held_out).replace("P", "N")
    same = sum(a == b for a, b in zip(ours, theirs, strict=True)) / len(ours)
    found, wanted = ({m.span() for m in NOUN_PHRASE.finditer(tags)} for tags in (ours, theirs))
    return 100 * same, 200 * len(found & wanted) / (len(found) + len(wanted))


def words_per_second(tagger: PosTagger, tagged: list[Tagged]) -> float:
    texts = [forms for forms, _ in tagged]
    started = time.perf_counter()
    tagger.tag(texts)
    return sum(map(len, texts)) / (time.perf_counter() - started)


def options(description: str | None, teacher: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--teacher", default=teacher)
    parser.add_argument("--documents", type=int, default=5000, help="at most, from each corpus")
    parser.add_argument("--epochs", type=int, default=5)
    return parser


def tagged_corpora(
    teacher: PosTagger, corpora: list[Path], most: int
) -> tuple[list[Tagged], dict[Path, list[Tagged]]]:
    """Return the texts to train on, and each corpus's held-out ones."""
    training: list[Tagged] = []
    held_out: dict[Path, list[Tagged]] = {}
    for path in corpora:
        documents = list(read_corpus(path))
        random.Random(0).shuffle(documents)
        documents = documents[:most]
        cut = max(1, int(len(documents) * HELD_OUT_SHARE))
        held_out[path] = teach(teacher, documents[:cut])
        training += teach(teacher, documents[cut:])
        print(f"{path}: {sum(len(tags) for _, tags in training):,} words so far", flush=True)
    return training, held_out


def report(student: PosTagger, teacher: PosTagger, held_out: dict[Path, list[Tagged]]) -> None:
    print("agreement on held-out text (word classes / noun phrases): as written, lower, title")
    for path, tagged in held_out.items():
        figures = (agreement(student, tagged, case) for case in (list, lower_case, title_case))
        print(path, *(f"{classes:.1f} / {phrases:.1f}" for classes, phrases in figures))
    timed = next(iter(held_out.values()))
    for name, tagger in (("student", student), ("teacher", teacher)):
        print(f"{name}: {words_per_second(tagger, timed):,.0f} words a second")


def main() -> None:
    args = options(__doc__, teacher="en_core_web_sm").parse_args()
    teacher = load_tagger(args.teacher)
    training, held_out = tagged_corpora(teacher, args.corpora, args.documents)
    save(train(training, args.epochs), args.out)
    report(load_word_class_tagger(args.out), teacher, held_out)


if __name__ == "__main__":
    main()
