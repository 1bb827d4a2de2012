"""AutoKeyGen's tables and ablations, from a folder of SET/SPLIT.jsonl.gz.

    python recipes/autokeygen_tables.py DATA --bank build/bank

It builds the bank from the text of the train splits and trains the paper's generator, unless the
bank's folder has them already. A stopped training resumes. The row "plain merge" has the same
generator without the settings `each_kind` and `probability_weight`.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean
from typing import Any

import keyphrase_toolkit as kptk
from phrase_bank.generator.settings import PRESET_SETTINGS

SETS = ("inspec", "nus", "semeval", "krapivin", "kp20k")
TRAIN_SETS = ("acm-cr", "inspec", "krapivin")
PRESENT, ABSENT = ("present F1@5", "present F1@10"), ("absent R@10", "absent R@20")
REACH = ("absent R@M",)
PLAIN_MERGE = "plain merge"

Row = dict[str, Sequence[float | None]]
"""By set, a figure for each measure."""

# From Shen, Wang, Meng and Shang (2022), in the order of SETS.
PUBLISHED: dict[tuple[str, ...], dict[str, list[tuple[float, float]]]] = {
    PRESENT: {
        "AutoKeyGen": [(30.3, 34.5), (21.8, 23.3), (18.7, 24.0), (17.1, 15.5), (23.4, 24.6)],
        "OnlyBank": [(29.7, 32.8), (20.7, 21.8), (16.3, 20.9), (15.9, 14.3), (22.9, 23.1)],
        "OnlyEmbed": [(29.7, 34.8), (20.4, 21.3), (15.3, 16.5), (15.9, 16.4), (21.2, 22.9)],
    },
    ABSENT: {
        "AutoKeyGen": [(1.7, 2.1), (2.4, 3.2), (1.0, 1.1), (3.3, 5.4), (2.3, 2.5)],
        "OnlyBank": [(1.5, 1.7), (2.1, 2.6), (0.7, 0.9), (3.1, 4.1), (1.8, 2.2)],
    },
}

OF_THE_BANK = (
    "the bank has {documents:,} documents; the paper's had the 514,154 of KP20k",
    "kptk's own tagger finds the noun phrases",
)
OF_THE_METHOD = (
    "{embedding_model} stands in for Doc2Vec",
    "IDF is smoothed, and IDF and cosine are at least 0.01",
    "silver labels are ranked with estimated vectors",
    "the generator took {steps:,} steps on {trained:,} documents; the paper's took 30 epochs",
    "the generator's settings that are not the preset's: {changed}",
    "the generator writes only the commonest words of its labels",
    "the generator writes one phrase at a time; the authors join the labels into one sequence",
    "the beam and the merge with the bank's phrases are kptk's; the paper's code has neither",
    "the scoring convention is `{convention}`, and a set may be a sample of the paper's",
)
OF_ABSENT_PHRASES = ("an absent phrase of the bank must be in two documents",)
OF_ABSENT_SCORES = (
    "an absent phrase's TF is the least count of its stems, and 0.5 at least",
    "a generated phrase that the bank lacks has the DF of its rarest stem",
)


def by_cosine(candidates: Sequence[kptk.Candidate]) -> list[float]:
    return [min(max(candidate.similarity, 0.0), 1.0) for candidate in candidates]


SYSTEMS: dict[str, dict[str, Any]] = {
    "AutoKeyGen": {},
    # The whole of its absent list is what the rule reaches.
    "OnlyBank": {"generator": False, "absent_k": sys.maxsize},
    "OnlyEmbed": {"scorer": by_cosine, "absent_k": 0},
    "no boost": {"boost": 1},
    PLAIN_MERGE: {},
}
COMPARED = ("AutoKeyGen", "OnlyBank")


def trained_bank(args: argparse.Namespace) -> kptk.PhraseBank:
    if not args.bank.exists():
        corpus = kptk.read_corpus(*(args.data / s / "train.jsonl.gz" for s in args.train_sets))
        kptk.PhraseBank.build(corpus, preset="paper").save(args.bank)
    if "paper" not in kptk.PhraseBank.load(args.bank).info()["generators"]:
        kptk.train_generator(
            args.bank, preset="paper", settings=args.settings, max_minutes=args.max_minutes
        )
    return kptk.PhraseBank.load(args.bank)


def plainly_merged(folder: Path) -> kptk.PhraseBank:
    """The same generator, giving one beam's width of phrases in all, and no gain."""
    bank = kptk.PhraseBank.load(folder)
    stored = bank.main.generators["paper"]
    settings = replace(stored.settings, each_kind=False, probability_weight=0)
    bank.main.generators["paper"] = replace(stored, settings=settings)
    return bank


def evaluate_set(
    bank: kptk.PhraseBank,
    plain: kptk.PhraseBank,
    gold: list[kptk.Document],
    args: argparse.Namespace,
) -> dict[str, kptk.Evaluation]:
    texts = [kptk.Document(document.text, title=document.title) for document in gold]
    evaluations = {}
    for system in (*COMPARED, *args.ablations):
        settings: dict[str, Any] = {"top_k": 20, "absent_k": 40} | SYSTEMS[system]
        used = plain if system == PLAIN_MERGE else bank
        results = kptk.UnsupervisedExtractor(used, preset="paper", **settings).label(texts)
        lists = [[phrase.text for phrase in result.keyphrases] for result in results]
        evaluations[system] = kptk.evaluate(lists, gold, convention=args.convention)
        if system == "OnlyBank":
            evaluations["rule"] = kptk.evaluate(lists, gold)
    held = [[phrase for phrase in document.keyphrases if bank.get(phrase)] for document in gold]
    return evaluations | {"held": kptk.evaluate(held, gold)}


def table(title: str, rows: dict[str, Row], sets: Sequence[str], departures: Sequence[str]) -> str:
    def cell(figures: Sequence[float | None]) -> str:
        return " / ".join("–" if figure is None else f"{figure:.1f}" for figure in figures)

    lines = [f"|{title}|mean|{'|'.join(sets)}|", f"|---|{'--:|' * (len(sets) + 1)}"]
    for name, row in rows.items():
        columns = zip(*(row[each] for each in sets), strict=True)
        means = [None if None in column else mean(column) for column in columns]
        lines.append(f"|{name}|{cell(means)}|{'|'.join(cell(row[each]) for each in sets)}|")
    return "\n".join([*lines, "", "Departures from the paper:", *(f"- {d}" for d in departures)])


def report(args: argparse.Namespace) -> str:
    golds = {s: list(kptk.read_corpus(args.data / s / f"{args.split}.jsonl.gz")) for s in args.sets}
    bank, plain = trained_bank(args), plainly_merged(args.bank)
    by_set = {s: evaluate_set(bank, plain, gold, args) for s, gold in golds.items()}

    def rows(systems: dict[str, str], measures: tuple[str, ...]) -> dict[str, Row]:
        found: dict[str, Row] = {
            label: {s: [by_set[s][system].figures.get(m) for m in measures] for s in args.sets}
            for system, label in systems.items()
        }
        if set(args.sets) <= set(SETS) and args.split == "test":
            for system, figures in PUBLISHED.get(measures, {}).items():
                found[f"{system}, published"] = dict(zip(SETS, figures, strict=True))
        return found

    info = bank.info()
    generator = info["generators"]["paper"]
    facts = info | {"steps": generator["steps"], "trained": generator["documents"]}
    usual, used = asdict(PRESET_SETTINGS["paper"]), asdict(bank.main.generators["paper"].settings)
    changed = ", ".join(f"{name} {used[name]}" for name in usual if used[name] != usual[name])
    facts |= {"convention": args.convention, "changed": changed or "none"}
    systems = {system: system for system in (*COMPARED, *args.ablations)}
    with_absent = {system: system for system in systems if system != "OnlyEmbed"}
    reach = {"held": "the bank holds", "rule": "the paper's rule reaches"}
    tables = [
        ("present F1@5 / F1@10", rows(systems, PRESENT), OF_THE_METHOD),
        (
            "absent R@10 / R@20",
            rows(with_absent, ABSENT),
            OF_THE_METHOD + OF_ABSENT_PHRASES + OF_ABSENT_SCORES,
        ),
        ("% of a document's absent gold", rows(reach, REACH), OF_ABSENT_PHRASES),
    ]
    return "\n\n".join(
        table(title, lines, args.sets, [text.format(**facts) for text in OF_THE_BANK + departures])
        for title, lines, departures in tables
    )


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--bank", type=Path, required=True, help="made here if it is missing")
    parser.add_argument("--train-sets", nargs="+", default=TRAIN_SETS, help="the paper's: kp20k")
    parser.add_argument("--sets", nargs="+", default=SETS)
    others = [system for system in SYSTEMS if system not in COMPARED]
    parser.add_argument("--ablations", nargs="*", choices=others, default=others)
    parser.add_argument("--split", default="test")
    parser.add_argument("--max-minutes", type=float, default=90)
    parser.add_argument("--settings", type=Path, help="the generator's, as TOML or JSON")
    parser.add_argument("--convention", default="default", choices=["default", "autokeygen"])
    try:
        print(report(parser.parse_args(arguments)))
    except kptk.KptkError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
