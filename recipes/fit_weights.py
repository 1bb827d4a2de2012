"""Fit the unsupervised tier's twelve weights and the rescorer's eighteen priors again.

    python recipes/fit_weights.py DATA [--documents 300] [--model MODEL]

DATA holds SET/SPLIT.jsonl.gz, and no test split is read. The fitted values are printed beside
today's, which are in phrase_bank/presets.py and keyphrase_toolkit/supervised/rescoring.py.
"""

import argparse
import random
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.pipeline import Pipeline
from keyphrase_toolkit.runtime.progress import LABELLING_BATCH, document_batches
from keyphrase_toolkit.supervised.fitting import fitted_rescorer
from keyphrase_toolkit.supervised.memory import LabelMemory
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.rescoring import PRIORS
from keyphrase_toolkit.supervised.sources import ModelParts
from keyphrase_toolkit.text.languages import ENGLISH
from phrase_bank.presets import Weights, presets_with

WEIGHT_SPLITS = (
    "acm-cr/valid",
    "inspec/valid",
    "stackexchange/valid",
    "semeval/train",
    "krapivin/train",
    "theses-en/valid",
    "biomed-en/valid",
    "news-en/train",
)
PRIOR_SETS = ("acm-cr", "inspec")
KINDS, DEPTH = ("present", "absent"), 10
# A round multiplies or divides each weight by one of these for as long as that gains enough.
FACTORS = (1.5, 1.2)
LEAST_GAIN = 0.05


def sample(data: Path, split: str, most: int | None) -> list[kptk.Document]:
    documents = [d for d in kptk.read_corpus(data / f"{split}.jsonl.gz") if d.keyphrases]
    random.Random(0).shuffle(documents)
    return documents[:most]


class TuningSet:
    """Labelled documents, ranked against the bank that is learned from their text."""

    def __init__(self, documents: Sequence[kptk.Document], preset: str = "default") -> None:
        bank = kptk.PhraseBank.build(documents, preset=preset, embed_rare=False)
        extractor, self._preset = kptk.UnsupervisedExtractor(bank), preset
        parts = list(document_batches(documents, LABELLING_BATCH))
        self._batches = list(map(extractor.batch, parts))
        self._golds = [list(map(Gold, part)) for part in parts]

    def shortlist(self, weights: Weights) -> None:
        """Find the candidates. Their features are kept, so trying other weights runs no network."""
        self._figures: dict[str, float] = {}
        self._tables = {
            kind: [
                pipeline_of(self._preset, kind, weights).candidates(batch, DEPTH)
                for batch in self._batches
            ]
            for kind in KINDS
        }

    def figure(self, kind: str, weights: Weights) -> float:
        """Return the mean of present F1@5 and F1@10, or absent R@10, as a percentage."""
        pipeline = pipeline_of(self._preset, kind, weights)
        # Most weights change only one kind of phrase.
        if (tried := repr((pipeline.scorer, pipeline.selection))) not in self._figures:
            self._figures[tried] = 100 * fmean(list(self._scores(kind, pipeline)) or [0])
        return self._figures[tried]

    def _scores(self, kind: str, pipeline: Pipeline) -> Iterable[float]:
        for table, golds in zip(self._tables[kind], self._golds, strict=True):
            table = table.with_columns(score=pipeline.scorer(table)) if len(table) else table
            for step in pipeline.selection:
                table = step(table) if len(table) else table
            texts = table["text"].tolist() if len(table) else []
            for gold, rows in zip(golds, table.by_document(), strict=True):
                keys, wanted = list(map(gold.key_of, texts[rows])), gold.wanted[kind]
                hits = {k: len(wanted.intersection(keys[:k])) for k in (5, DEPTH)}
                if wanted and kind == "present":
                    yield fmean(2 * hits[k] / (k + len(wanted)) for k in hits)
                elif wanted:
                    yield hits[DEPTH] / len(wanted)


def pipeline_of(preset: str, kind: str, weights: Weights) -> Pipeline:
    return getattr(presets_with(weights)[preset], kind)


def figures(sets: Sequence[TuningSet], weights: Weights) -> dict[str, float]:
    return {kind: fmean(tuning.figure(kind, weights) for tuning in sets) for kind in KINDS}


def coordinate_search(sets: Sequence[TuningSet], weights: Weights) -> Weights:
    """Raise the sum of the two figures, one weight at a time."""
    for factor in FACTORS:
        for tuning in sets:
            tuning.shortlist(weights)
        best = sum(figures(sets, weights).values())
        print(f"By factors of {factor}, from {figures(sets, weights)}", file=sys.stderr)
        for name in asdict(weights):
            for step in (factor, 1 / factor):
                while True:
                    tried = replace(weights, **{name: getattr(weights, name) * step})
                    if (total := sum(figures(sets, tried).values())) < best + LEAST_GAIN:
                        break
                    weights, best = tried, total
    print(f"It ends at {figures(sets, weights)}", file=sys.stderr)
    return weights


def fitted_priors(
    train: Sequence[kptk.Document], valid: Sequence[kptk.Document], model: Path | None
) -> dict[str, float]:
    """Fit the absent rescorer with no priors. With no generator, `chance` stays 0."""
    generator = SupervisedModel.load(model).generator if model else None
    parts = ModelParts(None, generator, LabelMemory.build(train, progress=True))
    embedder = load_embedder(DEFAULT_EMBEDDING_MODEL, "cpu")
    batches = [
        Batch(documents, ENGLISH, embedder, Options(), [parts])
        for documents in document_batches(valid, LABELLING_BATCH)
    ]
    return fitted_rescorer("absent", parts, batches, list(map(Gold, valid)), {"absent": {}}).weights


def print_table(title: str, today: Mapping[str, float], fitted: Mapping[str, float]) -> None:
    rows = (f"|{name}|{value:g}|{fitted[name]:.2f}|" for name, value in today.items())
    print(f"|{title}|today|fitted|", "|---|--:|--:|", *rows, "", sep="\n", flush=True)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["weights", "priors"])
    parser.add_argument("--documents", type=int, help="the most of each split to fit on")
    parser.add_argument("--memory-documents", type=int, help="the most of each train split")
    parser.add_argument("--model", type=Path, help="a model whose generator the priors weigh")
    args = parser.parse_args(arguments)
    try:
        if args.only != "priors":
            samples = [sample(args.data, split, args.documents) for split in WEIGHT_SPLITS]
            sets = [TuningSet(some, preset) for some in samples for preset in ("fast", "default")]
            print_table("weight", asdict(Weights()), asdict(coordinate_search(sets, Weights())))
        if args.only != "weights":
            train, valid = (
                [d for name in PRIOR_SETS for d in sample(args.data, f"{name}/{split}", most)]
                for split, most in (("train", args.memory_documents), ("valid", args.documents))
            )
            print_table("prior", PRIORS["absent"], fitted_priors(train, valid, args.model))
    except kptk.KptkError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
