"""Measure whether the BIO-X tagger can teach the built-in ranker.

    python -m recipes.built_in.distil DATA --work FOLDER

It trains a tagger on all the genres, has it label texts that neither has seen, and trains the word
ranker with and without those model-labelled documents. It prints valid present F1@5 for all three,
and what a span tagger could add: the share of present gold that only the tagger's best five have.
"""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import keyphrase_toolkit as kptk
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.supervised.built_in.features import HAND_SET
from keyphrase_toolkit.supervised.built_in.pipelines import word_pipeline
from phrase_bank.sources.noun_phrases import noun_phrases
from recipes.built_in.__main__ import MOST_SCORED, valid_scores, word_examples
from recipes.built_in.data import LabelledSet, labelled_sets
from recipes.built_in.ranker import SHARES, SILVER, WORDS, examples_of, tables_of, train_ranker


def trained_tagger(
    sets: Mapping[str, LabelledSet], folder: Path, documents: int, epochs: int
) -> kptk.SupervisedExtractor:
    if not (folder / "manifest.json").exists():
        total = sum(SHARES.get(name, 0) for name in sets)
        train = [
            d
            for name, s in sets.items()
            for d in s.train[: int(documents * SHARES.get(name, 0) / total)]
        ]
        valid = [document for labelled in sets.values() for document in labelled.valid[:15]]
        settings = {"epochs": epochs, "validations": 1, "window": 256}
        kptk.train(train, folder, valid=valid, only="tagger", settings=settings, baseline=False)
    return kptk.SupervisedExtractor(folder, absent_k=0)


def unlabelled(sets: Mapping[str, LabelledSet], data: Path, documents: int) -> list[kptk.Document]:
    """Return library records on every subject, and the abstracts that nothing is trained on."""
    records = islice(kptk.read_corpus(data / "tib-en" / "train.jsonl.gz"), documents // 3)
    abstracts = (d for name in ("acm-cr", "theses-en") for d in sets[name].train[-documents // 3 :])
    return [replace(document, keyphrases=()) for document in (*records, *abstracts)]


def beyond_the_pattern(results: Sequence[kptk.LabelledDocument]) -> float:
    """Return the percentage of present gold that is among the best five and is no noun phrase."""
    extractor, found, wanted = kptk.UnsupervisedExtractor(preset="fast"), 0, 0
    batch = extractor.batch([result.document for result in results])
    phrases = noun_phrases(batch)
    for result, rows in zip(results, phrases.by_document(), strict=True):
        gold, keys = Gold(result.document), set(phrases["key"][rows])
        others = {gold.key_of(p.text) for p in result.present[:5] if p.key not in keys}
        found += len(others & gold.wanted["present"])
        wanted += len(gold.wanted["present"])
    return 100 * found / wanted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--documents", type=int, default=7000, help="for the tagger to train on")
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--unlabelled", type=int, default=3000)
    args = parser.parse_args()
    sets = labelled_sets(args.data)
    tagger = trained_tagger(sets, args.work / "tagger", args.documents, args.epochs)
    silver = [
        replace(result.document, keyphrases=tuple(phrase.text for phrase in result.present))
        for result in tagger.label(unlabelled(sets, args.data, args.unlabelled))
    ]
    gold = word_examples(sets)
    both = gold | {SILVER: examples_of(tables_of(silver, word_pipeline(HAND_SET)), WORDS)}
    pipelines = [word_pipeline(train_ranker(examples, WORDS)) for examples in (gold, both)]
    print("|valid present F1@5|tagger|ranker|ranker taught by it too|% beyond the pattern|")
    print("|---|--:|--:|--:|--:|")
    for name, labelled in sets.items():
        valid = labelled.valid[: MOST_SCORED // 2]
        tagged = list(tagger.changed(top_k=10).label(valid))
        scores = [kptk.evaluate(tagged, valid)["present F1@5"], *valid_scores(valid, pipelines)[1:]]
        scores.append(beyond_the_pattern(tagged))
        print(f"|{name}|{'|'.join(f'{score:.1f}' for score in scores)}|", flush=True)


if __name__ == "__main__":
    main()
