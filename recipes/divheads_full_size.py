"""DivHeads' two models at the paper's full size, beside its figures. It wants a GPU.

    python recipes/divheads_full_size.py DATA --out build/divheads

DATA is a folder of SET/SPLIT.jsonl.gz, with KP20k's train and valid splits among them, or
KPTimes' with --train-set kptimes. A stopped training resumes, and a finished model is only scored.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import keyphrase_toolkit as kptk
from keyphrase_toolkit.supervised.settings import HEADS

# From Thomas and Vajjala (2024). These are the `paper` preset's own, written out to be changed.
BACKBONE = "google-bert/bert-base-uncased"
SETTINGS = {"epochs": 5, "batch_size": 128, "learning_rate": 3e-5, "warm_up": 0.1, "window": 384}
UNITS = {"units": 8, "unit_length": 5}

# By a row's name: the kind of phrase, and the beam's width.
ROWS = {"present": ("present", 1), "absent, greedy": ("absent", 1), "absent, beam": ("absent", 5)}
# F1@M and F1@O for each of those rows: by the set trained on, then by the set scored on.
PUBLISHED = {
    "kp20k": {
        "kp20k": [(41.65, 41.81), (7.84, 6.90), (9.68, 9.40)],
        "inspec": [(32.14, 28.60), (1.18, 0.89), (2.11, 2.02)],
        "krapivin": [(37.35, 39.33), (7.59, 7.42), (8.15, 7.98)],
        "semeval": [(39.59, 40.50), (4.21, 4.21), (4.79, 4.79)],
        "nus": [(48.59, 43.09), (7.72, 6.82), (8.18, 7.02)],
    },
    "kptimes": {"kptimes": [(56.34, 56.47), (44.12, 41.18), (43.26, 44.13)]},
}


def report(args: argparse.Namespace) -> str:
    published = PUBLISHED.get(args.train_set, {})
    sets = args.sets or list(published) or [args.train_set]
    golds = {name: list(kptk.read_corpus(args.data / name / "test.jsonl.gz")) for name in sets}
    if not (args.out / "manifest.json").exists():
        changes = {name: getattr(args, name) for name in (*SETTINGS, *UNITS, "heads", "max_steps")}
        kptk.train(
            args.data / args.train_set / "train.jsonl.gz",
            args.out,
            valid=args.data / args.train_set / "valid.jsonl.gz",
            preset="paper",
            backbone=args.backbone,
            settings=changes,
            device=args.device,
            baseline=False,
        )
    rows: dict[str, list[Sequence[float]]] = {}
    for number, (row, (kind, beam)) in enumerate(ROWS.items()):
        top_k, absent_k = (None, 0) if kind == "present" else (0, None)
        extractor = kptk.SupervisedExtractor.load(
            args.out, preset="paper", beam=beam, top_k=top_k, absent_k=absent_k, device=args.device
        )
        rows[row] = []
        for gold in golds.values():
            evaluation = kptk.evaluate(extractor.label(gold), gold, convention="divheads")
            rows[row].append([evaluation[f"{kind} F1@{cut}"] for cut in "MO"])
        if set(sets) <= set(published):
            rows[f"{row}, published"] = [published[name][number] for name in sets]

    lines = [f"|F1@M / F1@O|mean|{'|'.join(sets)}|", f"|---|{'--:|' * (len(sets) + 1)}"]
    for name, pairs in rows.items():
        cells = [list(map(mean, zip(*pairs, strict=True))), *pairs]
        lines.append(f"|{name}|{'|'.join(f'{at_m:.1f} / {at_o:.1f}' for at_m, at_o in cells)}|")
    return "\n".join(lines)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="a folder of SET/SPLIT.jsonl.gz")
    parser.add_argument("--out", type=Path, required=True, help="the model's folder")
    parser.add_argument("--train-set", default="kp20k", help="the paper's other one is kptimes")
    parser.add_argument("--sets", nargs="+", help="to score on; by default the paper's")
    parser.add_argument("--backbone", default=BACKBONE)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--max-steps", type=int, default=0, help="for a trial; 0 sets no limit")
    parser.add_argument("--heads", choices=HEADS, default="copied", help="theirs: independent")
    for name, value in (SETTINGS | UNITS).items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(value), default=value)
    try:
        print(report(parser.parse_args(arguments)))
    except kptk.KptkError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
