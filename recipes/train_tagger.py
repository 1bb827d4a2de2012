"""Train a small word-class tagger, such as kptk ships, and report how it follows its teacher.

    python recipes/train_tagger.py CORPUS... --out phrase_bank/mining/fast_tagger_en.safetensors
    python recipes/train_tagger.py CORPUS... --language nl --teacher nl_core_news_md --new-words \\
        --rows 16000 --out keyphrase_toolkit/text/languages/nl/tagger.safetensors

Only titles and texts are read. The teacher tags them, so the training tags are model-labelled.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, count, groupby, islice
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
from torch.nn.functional import cross_entropy, dropout, embedding_bag

from keyphrase_toolkit import Document, read_corpus
from keyphrase_toolkit.text.grammar.base import WordClass
from keyphrase_toolkit.text.languages import ENGLISH, Language, language_for
from keyphrase_toolkit.text.languages.described import Described
from keyphrase_toolkit.text.lexicon import FUNCTION_WORDS, inflections, word_set
from keyphrase_toolkit.text.words import BREAK, split_words
from phrase_bank.mining.fast_tagger import CLASSES, MARGIN, feature_rows, load_fast_tagger
from phrase_bank.mining.tagger import PosTagger, load_tagger

Tagged = tuple[list[str], str]

ROWS, WIDTH, HIDDEN = 32_000, 32, 48
BATCH_WORDS = 4096
NO_CLASS = -100
# The first two features are the word itself. Hiding them teaches the tagger unknown words.
HIDDEN_WORDS = 0.06
SWAPPED_WORDS = 0.12
NEW_WORDS, NEW_SHARE = 40_000, 0.5

ARTICLES, COPULAS = word_set("a an the"), word_set("is are was were")
# What follows one of these reads as an order ("Whisk eggs") or a note ("Bought two").
BEFORE_A_BARE_VERB = word_set("to i we you can will should must")
HELD_OUT_SHARE = 0.04
NOUN_PHRASE = re.compile("[AGNP]*[NP]")

cached_rows = cache(feature_rows)


def teach(teacher: PosTagger, documents: list[Document]) -> list[Tagged]:
    """The teacher takes Title Case for names, so it is shown titles in sentence case."""
    if teacher.language is not ENGLISH:
        texts = list(paragraphs(documents, teacher.language))
        return list(zip(texts, teacher.tag(texts), strict=True))
    tagged: list[Tagged] = []
    for first in range(0, len(documents), 100):
        batch = documents[first : first + 100]
        titles = [forms for document in batch if (forms := forms_of(document.title))]
        texts = [forms for document in batch if (forms := forms_of(document.text))]
        plain = [[t[0], *(w.lower() if w.istitle() else w for w in t[1:])] for t in titles]
        tagged += zip(titles + texts, teacher.tag(plain + texts), strict=True)
    return tagged


def paragraphs(documents: list[Document], language: Language) -> Iterator[list[str]]:
    """Yield each paragraph once, unless a translator has left it in English."""
    seen, english = set(), FUNCTION_WORDS - language.function_words
    for text in chain.from_iterable((document.title, document.text) for document in documents):
        for is_break, words in groupby((word.form for word in language.split(text)), BREAK.__eq__):
            forms = tuple(words)
            own, foreign = (
                sum(f in each for f in forms) for each in (language.function_words, english)
            )
            if not is_break and own > 3 * foreign and forms not in seen:
                seen.add(forms)
                yield list(forms)


def with_new_words(teacher: PosTagger, tagged: list[Tagged]) -> list[Tagged]:
    """Return the texts with many words replaced by the language's common ones, and tagged again.

    A manual has few of the words, and not all the tenses, that news and abstracts have.
    """
    language, rng = teacher.language, random.Random(0)
    assert isinstance(language, Described)
    common = (word for word in islice(language.frequencies, NEW_WORDS) if word.isalpha())
    words = [word for word in common if len(word) > 3 and word not in language.function_words]
    pools = defaultdict(list)
    for word, tag in zip(words, teacher.tag([[word] for word in words]), strict=True):
        is_name = word not in language.lemmas and word.capitalize() in language.lemmas
        pools["P" if is_name else tag].append(word.capitalize() if is_name else word)
    pools["P"] = [word.capitalize() for word in pools["P"]]

    def replaced(form: str, tag: str) -> str:
        if (
            tag not in "NPAGV"
            or form.lower() in language.function_words
            or rng.random() > NEW_SHARE
        ):
            return form
        word = pools[tag][int(rng.random() ** 2 * len(pools[tag]))]  # the commoner, the oftener
        return word.capitalize() if form.istitle() else word

    texts = [list(map(replaced, forms, tags)) for forms, tags in tagged]
    return list(zip(texts, teacher.tag(texts), strict=True))


def forms_of(text: str) -> list[str]:
    return [word.form for word in split_words(text)]


def title_case(forms: list[str], language: Language = ENGLISH) -> list[str]:
    return [w.title() if w.islower() and w not in language.function_words else w for w in forms]


def lower_case(forms: list[str]) -> list[str]:
    return [form.lower() for form in forms]


def clipped(words: list[str], tags: str, rng: random.Random) -> Tagged:
    """Rewrite a sentence as headlines, recipes and tickets are written, which the corpora lack."""
    openings = [
        i + 1
        for i, word in enumerate(words[:-2])
        if word.lower() in BEFORE_A_BARE_VERB and tags[i + 1] == WordClass.VERB
    ]
    start = rng.choice(openings) if openings and rng.random() < 0.5 else 0
    dropped = ARTICLES | COPULAS if rng.random() < 0.25 else ARTICLES
    kept = [i for i in range(start, len(words)) if words[i].lower() not in dropped] or [start]
    first, *rest = (words[i].replace("n't", "nt") for i in kept)
    return [first[0].upper() + first[1:], *rest], "".join(tags[i] for i in kept)


def passages(tagged: list[Tagged], language: Language, rng: random.Random) -> Iterator[Tagged]:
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
            if language is ENGLISH and rng.random() < 0.3:
                words, tags = clipped(words, tags, rng)
            case = rng.random()
            if case < 0.1:
                words = lower_case(words)
            elif case < 0.18:
                words = title_case(words, language)
            elif case < 0.2:
                words = [word.upper() for word in words]
            yield words, tags
            if rng.random() < 0.15 and (phrases := list(NOUN_PHRASE.finditer(tags))):
                phrase = rng.choice(phrases)
                first, *rest = words[phrase.start() : phrase.end()]
                yield [first[0].upper() + first[1:], *rest], phrase[0]


def stand_ins(tagged: list[Tagged], language: Language) -> dict[tuple[str, str], list[str]]:
    """Return, for a word and its class, the words that have that class and the same ending.

    Trained on now and then in its place, a rare verb or noun is learned as well as a common one.
    """
    uses = Counter(chain.from_iterable(zip(forms, tags, strict=True) for forms, tags in tagged))
    totals = Counter(chain.from_iterable(forms for forms, _ in tagged))
    pools: dict[tuple[str, str], list[str]] = defaultdict(list)
    found = {}
    for (form, tag), number in uses.items():
        is_plain = form.isalpha() and form.islower() and form not in language.function_words
        if tag in "NVA" and is_plain:
            ending = inflections(form).ending if language is ENGLISH else form[-1]
            found[form, tag] = pool = pools[ending, tag]
            if number > 1 and number >= 0.85 * totals[form]:
                pool.append(form)
    return {word: pool for word, pool in found.items() if pool}


def varied(
    tagged: list[Tagged], pools: dict[tuple[str, str], list[str]], rng: random.Random
) -> Iterator[Tagged]:
    for forms, tags in tagged:
        words = list(forms)
        for row in rng.sample(range(len(words)), int(SWAPPED_WORDS * len(words))):
            if pool := pools.get((words[row], tags[row])):
                words[row] = rng.choice(pool)
        yield words, tags


def encoded(
    examples: list[Tagged], language: Language, rows: int
) -> tuple[torch.Tensor, torch.Tensor]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    forms = [numbers[form] for words, _ in examples for form in (*MARGIN, *words)]
    tags = "".join(" " * len(MARGIN) + tags for _, tags in examples)
    features = np.array([cached_rows(form, language, rows) for form in numbers], np.int32)[forms]
    wanted = np.full(128, NO_CLASS)
    wanted[list(CLASSES.encode())] = range(len(CLASSES))
    return torch.tensor(features), torch.tensor(wanted[np.frombuffer(tags.encode(), np.uint8)])


def train(
    tagged: list[Tagged], epochs: int, language: Language = ENGLISH, size: int = ROWS
) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    rng = random.Random(0)
    shapes = {
        "features": (size, WIDTH),
        "first": (3 * WIDTH, HIDDEN),
        "first_bias": (HIDDEN,),
        "second": (3 * HIDDEN, HIDDEN),
        "second_bias": (HIDDEN,),
        "classes": (HIDDEN, len(CLASSES)),
    }
    weights = {name: (0.08 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.03, fused=True)
    pools = stand_ins(tagged, language)
    for epoch in range(epochs):
        examples = list(passages(list(varied(tagged, pools, rng)), language, rng))
        rng.shuffle(examples)
        features, wanted = encoded(examples, language, size)
        starts = range(0, len(wanted) - 2 * len(MARGIN), BATCH_WORDS)
        for first in starts:
            optimiser.param_groups[0]["lr"] = 0.015 * (1 - (epoch + first / len(wanted)) / epochs)
            batch = slice(first, first + BATCH_WORDS)
            rows = features[batch].clone()
            unknown = torch.rand(len(rows)) < HIDDEN_WORDS
            rows[unknown, :2] = torch.randint(size, (int(unknown.sum()), 2), dtype=rows.dtype)
            hidden = dropout(embedding_bag(rows, weights["features"], mode="sum"), 0.05)
            for layer in ("first", "second"):
                windows = torch.hstack([hidden[:-2], hidden[1:-1], hidden[2:]])
                hidden = (windows @ weights[layer] + weights[f"{layer}_bias"]).relu()
            loss = cross_entropy(hidden @ weights["classes"], wanted[batch][2:-2])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        print(f"epoch {epoch + 1}: last loss {loss.item():.3f}", flush=True)
    return {name: tensor.detach().half().numpy() for name, tensor in weights.items()}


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


def report(student: PosTagger, held_out: dict[Path, list[Tagged]]) -> None:
    print("agreement on held-out text (word classes / noun phrases): as written, lower, title")
    for path, tagged in held_out.items():
        cases = (list, lower_case, partial(title_case, language=student.language))
        figures = (agreement(student, tagged, case) for case in cases)
        print(path, *(f"{classes:.1f} / {phrases:.1f}" for classes, phrases in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--teacher", default="en_core_web_md", help="a spaCy pipeline")
    parser.add_argument("--documents", type=int, default=3000, help="at most, from each corpus")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--language", type=language_for, default=ENGLISH)
    parser.add_argument("--rows", type=int, default=ROWS, help="of the table of features")
    parser.add_argument("--new-words", action="store_true", help="for corpora of one narrow field")
    args = parser.parse_args()
    teacher = load_tagger(args.teacher, args.language)
    training, held_out = tagged_corpora(teacher, args.corpora, args.documents)
    if args.new_words:
        training += with_new_words(teacher, training)
    safetensors.numpy.save_file(train(training, args.epochs, args.language, args.rows), args.out)
    report(load_fast_tagger(args.out, args.language), held_out)


if __name__ == "__main__":
    main()
