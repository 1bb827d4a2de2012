"""The built-in model beside the unsupervised tier: other genres, single documents, scores and time.

    OMP_NUM_THREADS=1 python -m benchmarks.built_in DATA

It rewrites its tables in docs/reference/benchmarks.md.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean, median
from typing import Any

import keyphrase_toolkit as kptk
from benchmarks.harness import FIVE_SETS, Harness, common_options
from benchmarks.pages import publish, show, table
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.runtime.progress import batches, document_batches
from keyphrase_toolkit.supervised.built_in.model import GENERAL_LANGUAGES, GENERAL_RANKER
from keyphrase_toolkit.supervised.built_in.pipelines import general_pipeline
from keyphrase_toolkit.supervised.built_in.ranker import Ranker
from recipes.built_in.data import labelled_sets

WIDE_SETS = {"theses-en": "test", "biomed-en": "test", "stackexchange": "test", "news-en": "valid"}
WITH_AUTHORS_KEYWORDS = ("acm-cr", "krapivin", "theses-en", "biomed-en")
OTHER_LANGUAGES = dict.fromkeys(("taln-fr", "wikinews-fr", "papyrus-fr", "wicc-es"), "test")
OTHER_LANGUAGES |= dict.fromkeys(("tib-de", "csl-zh", "russia-today-ru"), "valid")
PRESETS = ("fast", "default")
SAMPLES = {"fast": 300, "default": 100}
MODES = {"unsupervised": "unsupervised", "supervised": "built-in"}
TEN = {"top_k": 10, "absent_k": 10}


def labelled(gold: Sequence[kptk.Document], **options: Any) -> list[kptk.LabelledDocument]:
    return list(kptk.label([replace(document, keyphrases=()) for document in gold], **options))


def wide_table(harness: Harness) -> str:
    sets = [list(kptk.read_corpus(harness.split(*entry))) for entry in WIDE_SETS.items()]
    rows = []
    for mode, name in MODES.items():
        options = {"preset": "fast", "mode": mode, "top_k": 10, "absent_k": 0}
        scores = [kptk.evaluate(labelled(gold, **options), gold)["present F1@5"] for gold in sets]
        rows.append([f"{name}, `fast`", *(f"{s:.1f}" for s in (fmean(scores), *scores))])
    return table(["present F1@5", "mean", *WIDE_SETS], rows)


def alone_table(harness: Harness) -> str:
    """With no bank, a document's phrases do not depend on the others."""
    sets = [list(kptk.read_corpus(harness.split(name, "test"))) for name in FIVE_SETS]
    rows = []
    for preset in PRESETS:
        extractor = kptk.SupervisedExtractor(None, preset=preset, **TEN)
        results = [kptk.evaluate(list(extractor.label(gold)), gold) for gold in sets]
        for measure in ("present F1@5", "absent R@10"):
            scores = [result[measure] for result in results]
            rows.append([f"`{preset}`, {measure}", *(f"{s:.1f}" for s in (fmean(scores), *scores))])
    return table(["one document at a time", "mean of five", *FIVE_SETS], rows)


def calibration_table(harness: Harness) -> str:
    sets, rows = labelled_sets(harness.data), []
    for preset in PRESETS:
        shares = []
        for gold in (sets[name].valid[:400] for name in WITH_AUTHORS_KEYWORDS):
            results = labelled(gold, preset=preset, mode="supervised", top_k=10, absent_k=0)
            right = [
                keys.key_of(phrase.text) in keys.wanted["present"]
                for keys, result in zip(map(Gold, gold), results, strict=True)
                for phrase in result.present
                if 0.4 <= phrase.score <= 0.6
            ]
            shares.append(f"{100 * fmean(right):.0f}")
        rows.append([f"`{preset}`", *shares])
    return table(["% gold among scores of 0.4 to 0.6", *WITH_AUTHORS_KEYWORDS], rows)


def languages_table(harness: Harness) -> str:
    """The general ranker runs whether or not a language is among those that it serves."""
    ranker, rows = Ranker.load(GENERAL_RANKER), []
    runs = [(name, "fast") for name in OTHER_LANGUAGES]
    runs += [(name, "default") for name in OTHER_LANGUAGES if name[-2:] in GENERAL_LANGUAGES]
    for name, preset in runs:
        split, code = OTHER_LANGUAGES[name], name[-2:]
        gold = list(islice(kptk.read_corpus(harness.split(name, split)), SAMPLES[preset]))
        bank = kptk.PhraseBank.build(gold, preset=preset, language=code, embed_rare=False)
        extractor = kptk.UnsupervisedExtractor(bank)
        read = list(map(extractor.batch, document_batches(gold, 100)))
        scores = [
            kptk.evaluate(
                [found for batch in read for found in pipeline.phrases(batch, 10)],
                gold,
                language=code,
                match="concept",
            )["present F1@5"]
            for pipeline in (extractor.pipelines.present, general_pipeline(ranker, preset))
        ]
        rows.append([f"{name}, {split}, `{preset}`", *(f"{score:.1f}" for score in scores)])
    return table(["present F1@5 by concept", "unsupervised", "general ranker"], rows)


def time_table(harness: Harness) -> str:
    """The two take turns on each batch, so that the machine's noise falls on both."""
    documents = list(kptk.read_corpus(harness.split("acm-cr", "test")))
    bank = kptk.PhraseBank.build(documents, preset="fast")
    extractors = kptk.UnsupervisedExtractor(bank), kptk.SupervisedExtractor(bank=bank)
    ratios = []
    for number, batch in enumerate(batches(documents, 64)):
        seconds = {}
        for extractor in extractors[:: 1 if number % 2 else -1]:  # the first fills shared caches
            started = time.process_time()
            list(extractor.label(batch))
            seconds[extractor] = time.process_time() - started
        ratios.append(seconds[extractors[1]] / seconds[extractors[0]])
    ratio = (median(ratios[::2]) * median(ratios[1::2])) ** 0.5
    return table(
        ["`fast`, with a bank", "time"], [["unsupervised", "1.00"], ["built-in", f"{ratio:.2f}"]]
    )


def main() -> None:
    makers = {
        "wide": wide_table,
        "alone": alone_table,
        "calibration": calibration_table,
        "languages": languages_table,
        "time": time_table,
    }
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("--only", nargs="+", choices=makers, default=list(makers))
    args = parser.parse_args()
    harness = Harness(args.data, args.work.resolve(), args.peers, args.threads)
    for name in args.only:
        blocks = {f"built-in-{name}": makers[name](harness)}
        show(blocks)
        publish(blocks)


if __name__ == "__main__":
    main()
