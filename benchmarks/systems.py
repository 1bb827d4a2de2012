"""Run one job, and print what it cost as JSON.

    python benchmarks/systems.py label SYSTEM DOCUMENTS.jsonl PREDICTIONS.jsonl [BANK | MODEL]
    python benchmarks/systems.py label-in LANGUAGE SYSTEM DOCUMENTS.jsonl PREDICTIONS.jsonl
    python benchmarks/systems.py build DOCUMENTS.jsonl BANK PRESET
    python benchmarks/systems.py train BANK
    python benchmarks/systems.py open BANK
    python benchmarks/systems.py evaluate PREDICTIONS.jsonl GOLD.jsonl
    python benchmarks/systems.py kptk ARGUMENTS...

Each system imports only its own libraries, so this file runs in kptk's environment and in the
peers'. The documents hold no keyphrases.
"""

import json
import resource
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

Documents = list[dict[str, str]]
Labeller = Callable[[Documents], list[list[str]]]
Timing = tuple[float, float]
"""Seconds of start-up, and of the work itself."""

TOP_K = 20
ABSENT_K = 10
_WARM_UP = [{"id": "1", "title": "Tidal power", "text": "A turbine turns in the estuary."}]
# KeyBERT holds a vector for every candidate of its batch, and the vectorizer slows as that grows.
_BATCH_CHARACTERS = 250_000


def yake(*, language: str = "en") -> Labeller:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=language, top=TOP_K)
    if language == "zh":  # it cuts at spaces only
        return lambda documents: [
            [phrase.replace(" ", "") for phrase, _ in extractor.extract_keywords(text)]
            for text in (" ".join(_chinese_words(text)) for text in _texts(documents))
        ]
    return lambda documents: [
        [phrase for phrase, _ in extractor.extract_keywords(text)] for text in _texts(documents)
    ]


def keybert(*, noun_phrases: bool) -> Labeller:
    from keybert import KeyBERT

    return _by_keybert(KeyBERT(), _noun_phrase_options() if noun_phrases else dict)


def keybert_multilingual(*, language: str) -> Labeller:
    """With the model and the Chinese segmenter that its FAQ advises, and the stop words."""
    import stopwordsiso
    from keybert import KeyBERT
    from sklearn.feature_extraction.text import CountVectorizer

    cut = {"tokenizer": _chinese_words, "token_pattern": None} if language == "zh" else {}
    vectorizer = CountVectorizer(stop_words=sorted(stopwordsiso.stopwords(language)), **cut)
    model = KeyBERT("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    return _by_keybert(model, lambda: {"vectorizer": vectorizer})


def _by_keybert(model: Any, options: Callable[[], dict[str, Any]]) -> Labeller:
    def label(documents: Documents) -> list[list[str]]:
        lists: list[Any] = []
        for batch in _batches(_texts(documents)):
            found = model.extract_keywords(batch, top_n=TOP_K, **options())
            lists += found if len(batch) > 1 else [found]
        return [[phrase for phrase, _ in found] for found in lists]

    return label


def _chinese_words(text: str) -> list[str]:
    """Its full stops and commas are those that both peers know."""
    import rjieba

    words = rjieba.cut(text.translate(str.maketrans("。，；：、", ".,;:,")))
    return [word for word in words if word.strip()]


def _noun_phrase_options() -> Callable[[], dict[str, Any]]:
    import spacy
    from keyphrase_vectorizers import KeyphraseCountVectorizer

    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"])
    # Its default list has to be downloaded from NLTK while it runs.
    stop_words = sorted(nlp.Defaults.stop_words)
    return lambda: {"vectorizer": KeyphraseCountVectorizer(nlp, stop_words=stop_words)}


def pytextrank() -> Labeller:
    """PositionRank, with articles and pronouns scrubbed from the front of phrases."""
    import pytextrank  # noqa: F401 (registers its components)
    import spacy

    def scrub(span: Any) -> str:
        while len(span) > 1 and span[0].pos_ in ("DET", "PRON"):
            span = span[1:]
        return span.text

    spacy.registry.misc.register("scrubber", func=lambda: scrub)
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("positionrank", config={"scrubber": {"@misc": "scrubber"}})
    return lambda documents: [
        [phrase.text for phrase in parsed._.phrases[:TOP_K]]
        for batch in _batches(_texts(documents))
        for parsed in nlp.pipe(batch)
    ]


def kptk(
    *,
    mode: str = "unsupervised",
    preset: str = "default",
    absent_k: int = ABSENT_K,
    alone: bool = False,
    generator: bool = False,
    language: str | None = None,
    folder: str | None = None,
) -> Labeller:
    import keyphrase_toolkit as kptk

    opened = kptk.PhraseBank.load(folder) if folder else None

    def label(records: Documents) -> list[list[str]]:
        documents = kptk.read_corpus(records)
        if alone:
            lists = [kptk.extract(document, preset=preset) for document in documents]
        else:
            results = kptk.label(
                documents,
                mode=mode,
                bank=opened,
                top_k=10,
                preset=preset,
                absent_k=absent_k,
                generator=generator,
                language=language,
            )
            lists = [list(result.keyphrases) for result in results]
        return [[phrase.text for phrase in found] for found in lists]

    return label


def kptk_general(*, language: str, folder: None) -> Labeller:
    """Reads a language in general mode, as if it had no folder."""
    from keyphrase_toolkit.text import languages

    languages.switch_off_folder(language)
    return kptk(preset="fast", language=language)


def kptk_supervised(*, folder: str, both: bool = True) -> Labeller:
    import keyphrase_toolkit as kptk

    extractor = kptk.SupervisedExtractor.load(folder, generator=both, memory=both)
    return lambda records: [
        [phrase.text for phrase in result.keyphrases]
        for result in extractor.label(kptk.read_corpus(records))
    ]


PEERS: dict[str, Callable[..., Labeller]] = {
    "yake": yake,
    "keybert": partial(keybert, noun_phrases=False),
    "keybert-vectorizers": partial(keybert, noun_phrases=True),
    "pytextrank": pytextrank,
    "keybert-multilingual": keybert_multilingual,
}
OURS: dict[str, Callable[..., Labeller]] = {
    "kptk": kptk,
    "kptk-paper": partial(kptk, preset="paper"),
    "kptk-alone": partial(kptk, alone=True),
    "kptk-bank": kptk,
    "kptk-built-in": partial(kptk, mode="supervised"),
    "kptk-built-in-fast": partial(kptk, mode="supervised", preset="fast"),
    "kptk-fast": partial(kptk, preset="fast"),
    "kptk-fast-bank": partial(kptk, preset="fast"),
    "kptk-fast-present": partial(kptk, preset="fast", absent_k=0),
    "kptk-general": kptk_general,
    "kptk-generator": partial(kptk, generator=True),
    "kptk-supervised": kptk_supervised,
    "kptk-tagger": partial(kptk_supervised, both=False),
}


def _texts(documents: Documents) -> list[str]:
    titles = (document["title"].rstrip(". ") for document in documents)
    return [
        f"{title}. {document['text']}" if title else document["text"]
        for title, document in zip(titles, documents, strict=True)
    ]


def _batches(texts: list[str]) -> Iterator[list[str]]:
    first = characters = 0
    for end, text in enumerate(texts, start=1):
        characters += len(text)
        if characters >= _BATCH_CHARACTERS or end == len(texts):
            yield texts[first:end]
            first, characters = end, 0


def label_file(
    system: str, source: str, target: str, folder: str | None = None, **options: str
) -> Timing:
    with Path(source).open(encoding="utf-8") as lines:
        documents = list(map(json.loads, lines))
    started = time.perf_counter()
    label = OURS[system](folder=folder, **options) if system in OURS else PEERS[system](**options)
    label(_WARM_UP)
    ready = time.perf_counter()
    lists = label(documents)
    timing = ready - started, time.perf_counter() - ready

    partial_file = Path(f"{target}.partial")
    with partial_file.open("w", encoding="utf-8") as out:
        for document, phrases in zip(documents, lists, strict=True):
            print(json.dumps({"id": document["id"], "keyphrases": phrases}), file=out)
    partial_file.replace(target)
    return timing


def build_bank(source: str, bank: str, preset: str) -> Timing:
    started = time.perf_counter()
    import keyphrase_toolkit as kptk

    kptk.PhraseBank.build([], preset=preset)
    ready = time.perf_counter()
    kptk.PhraseBank.build(kptk.read_corpus(source), preset=preset).save(bank)
    return ready - started, time.perf_counter() - ready


def train_generator(bank: str) -> Timing:
    started = time.perf_counter()
    from keyphrase_toolkit import train_generator

    ready = time.perf_counter()
    train_generator(bank)
    return ready - started, time.perf_counter() - ready


def open_bank(bank: str) -> Timing:
    started = time.perf_counter()
    import faiss  # noqa: F401 (otherwise imported while the bank opens)

    from keyphrase_toolkit import PhraseBank

    ready = time.perf_counter()
    PhraseBank.load(bank)
    return ready - started, time.perf_counter() - ready


def evaluate_file(predictions: str, gold: str) -> Timing:
    started = time.perf_counter()
    from keyphrase_toolkit import evaluate

    ready = time.perf_counter()
    evaluate(predictions, gold)
    return ready - started, time.perf_counter() - ready


def run_command(*arguments: str) -> Timing:
    """Its start-up counts as work."""
    started = time.perf_counter()
    from keyphrase_toolkit.cli import main

    try:
        main(list(arguments))
    except SystemExit as end:
        if end.code:
            raise
    return 0, time.perf_counter() - started


JOBS: dict[str, Callable[..., Timing]] = {
    "label": label_file,
    "label-in": lambda language, *arguments: label_file(*arguments, language=language),
    "build": build_bank,
    "train": train_generator,
    "open": open_bank,
    "evaluate": evaluate_file,
    "kptk": run_command,
}


def peak_megabytes() -> float:
    # On Linux, getrusage starts a child at its parent's peak.
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024e-6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


if __name__ == "__main__":
    start_up, seconds = JOBS[sys.argv[1]](*sys.argv[2:])
    print(json.dumps({"start_up": start_up, "seconds": seconds, "megabytes": peak_megabytes()}))
