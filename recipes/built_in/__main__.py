"""Rebuild the built-in model from a data folder. It takes about a quarter of an hour of one core.

    python -m recipes.built_in DATA [--only rankers] [--leave-out]

`--leave-out` also trains the word ranker without each genre in turn, and prints its valid scores.
"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.ranking.pipeline import Pipeline
from keyphrase_toolkit.runtime.progress import document_batches
from keyphrase_toolkit.supervised.built_in.features import HAND_SET
from keyphrase_toolkit.supervised.built_in.model import (
    GENERAL_RANKER,
    TRANSFORMER_RANKER,
    WORD_RANKER,
)
from keyphrase_toolkit.supervised.built_in.pipelines import (
    general_pipeline,
    transformer_pipeline,
    word_pipeline,
)
from keyphrase_toolkit.supervised.built_in.ranker import Ranker
from keyphrase_toolkit.supervised.built_in.suggester import SHIPPED
from recipes.built_in.data import LabelledSet, labelled_sets
from recipes.built_in.ranker import (
    GENERAL,
    TRANSFORMER,
    WORDS,
    Examples,
    examples_of,
    tables_of,
    train_ranker,
)
from recipes.built_in.suggester import train_suggester

# More documents of these sets add time, and nothing to the valid scores.
MOST_DOCUMENTS = {"acm-cr": 12_000, "theses-en": 3_000, "stackexchange": 3_500}
MOST_FOR_GENERAL, MOST_SCORED = 900, 500


def divided(name: str, documents: list[kptk.Document]) -> tuple[list[kptk.Document], ...]:
    """Return those for the word ranker, and others for the ranker that corrects it."""
    held_back = min(len(documents) // 8, 400)
    return documents[held_back:][: MOST_DOCUMENTS.get(name)], documents[:held_back]


def word_examples(sets: Mapping[str, LabelledSet]) -> dict[str, Examples]:
    parts = {name: divided(name, labelled.train)[0] for name, labelled in sets.items()}
    pipeline = word_pipeline(HAND_SET)
    return {
        name: examples_of(tables_of(some, pipeline), WORDS) for name, some in parts.items() if some
    }


def transformer_ranker(sets: Mapping[str, LabelledSet], words: Ranker) -> Ranker:
    parts = {name: divided(name, labelled.train)[1] for name, labelled in sets.items()}
    pipeline, embedder = (
        transformer_pipeline(words, HAND_SET),
        load_embedder(DEFAULT_EMBEDDING_MODEL),
    )
    pipeline = pipeline.changed(variants={**pipeline.variants, "vector": "embedding"})
    tables = {name: tables_of(some, pipeline, embedder) for name, some in parts.items() if some}
    return train_ranker({n: examples_of(t, TRANSFORMER) for n, t in tables.items()}, TRANSFORMER)


def general_ranker(sets: Mapping[str, LabelledSet]) -> Ranker:
    pipeline = general_pipeline(HAND_SET, "fast")
    parts = {name: labelled.train[:MOST_FOR_GENERAL] for name, labelled in sets.items()}
    tables = {name: tables_of(some, pipeline) for name, some in parts.items() if some}
    return train_ranker({n: examples_of(t, GENERAL) for n, t in tables.items()}, GENERAL)


def valid_scores(documents: Sequence[kptk.Document], pipelines: Sequence[Pipeline]) -> list[float]:
    """Return present F1@5 of the fast preset and then of each pipeline, on the set's own bank."""
    documents = documents[:MOST_SCORED]
    extractor = kptk.UnsupervisedExtractor(kptk.PhraseBank.build(documents, preset="fast"))
    batches = list(map(extractor.batch, document_batches(documents, 128)))
    lists = (
        [p for b in batches for p in pipeline.phrases(b, 10)]
        for pipeline in (extractor.pipelines.present, *pipelines)
    )
    return [kptk.evaluate(phrases, documents, progress=False)["present F1@5"] for phrases in lists]


def print_left_out(
    sets: Mapping[str, LabelledSet], examples: Mapping[str, Examples], words: Ranker
) -> None:
    print("|valid present F1@5|unsupervised|built-in|without the genre|\n|---|--:|--:|--:|")
    for genre in dict.fromkeys(labelled.genre for labelled in sets.values()):
        without = train_ranker({n: e for n, e in examples.items() if sets[n].genre != genre}, WORDS)
        pipelines = [word_pipeline(words), word_pipeline(without)]
        scores = [valid_scores(s.valid, pipelines) for s in sets.values() if s.genre == genre]
        print(
            f"|{genre}|{'|'.join(f'{fmean(column):.1f}' for column in zip(*scores, strict=True))}|",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--out", type=Path, default=SHIPPED.parent)
    parser.add_argument("--only", choices=["rankers", "suggester"])
    parser.add_argument("--leave-out", action="store_true")
    args = parser.parse_args()
    sets = labelled_sets(args.data)
    if args.only != "rankers":
        train_suggester(sets).save(args.out / SHIPPED.name)
    if args.only != "suggester":
        examples = word_examples(sets)
        words = train_ranker(examples, WORDS)
        words.save(args.out / WORD_RANKER.name)
        transformer_ranker(sets, words).save(args.out / TRANSFORMER_RANKER.name)
        general_ranker(sets).save(args.out / GENERAL_RANKER.name)
        if args.leave_out:
            print_left_out(sets, examples, words)


if __name__ == "__main__":
    main()
