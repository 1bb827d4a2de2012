"""Quality in other languages than English, beside YAKE and KeyBERT set to each language.

    python -m benchmarks.languages DATA

With every set, it rewrites its tables in the docs. With --sets it only prints. The peers'
predictions are kept in --work and used again.
"""

import random
from pathlib import Path

import keyphrase_toolkit as kptk
from benchmarks.harness import ROOT, Harness, common_options
from benchmarks.pages import publish, show, table
from benchmarks.quality import MAIN_MEASURE

SAMPLES = {
    "taln-fr": 300,
    "wikinews-fr": 100,
    "papyrus-fr": 150,
    "tib-de": 400,
    "wicc-es": 78,
    "csl-zh": 300,
    "russia-today-ru": 100,
}
"""How many test documents of each set are drawn. A name ends in its language's code."""
OURS, PEERS = "kptk-fast", ("yake", "keybert-multilingual")
GENERAL, GENERAL_SETS = "kptk-general", ("wicc-es", "russia-today-ru")


def sample_of(harness: Harness, name: str) -> list[kptk.Document]:
    documents = list(kptk.read_corpus(harness.split(name, "test")))
    return random.Random(0).sample(documents, min(SAMPLES[name], len(documents)))


def predictions_of(harness: Harness, system: str, name: str, *, resume: bool) -> Path:
    path = harness.work / system / f"{name}-sample.jsonl"
    if not (path.exists() and (resume or system in PEERS)):
        documents = harness.without_gold(f"{name}-sample", sample_of(harness, name))
        path.parent.mkdir(parents=True, exist_ok=True)
        harness.run(harness.python_of(system), "label-in", name[-2:], system, documents, path)
    return path


def row_of(name: str, gold: list[kptk.Document], ours: Path, peers: list[Path]) -> list[str]:
    """The lead is over the better peer."""
    code = name[-2:]
    leads = [
        kptk.compare(ours, peer, gold, measures=MAIN_MEASURE, language=code, match="concept")[
            MAIN_MEASURE
        ]
        for peer in peers
    ]
    lead = min(leads, key=lambda lead: lead.difference)
    exact = (kptk.evaluate(path, gold, language=code)[MAIN_MEASURE] for path in (ours, *peers))
    return [
        name,
        f"{len(gold):,}",
        *(f"{figure:.1f}" for figure in (lead.a, *(lead.b for lead in leads))),
        f"{lead.difference:+.1f}",
        f"{lead.low:.1f} to {lead.high:.1f}",
        " / ".join(f"{figure:.1f}" for figure in exact),
    ]


def main() -> None:
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("--sets", nargs="+", choices=SAMPLES, default=list(SAMPLES))
    parser.add_argument("--resume", action="store_true", help="keep kptk's predictions")
    parser.set_defaults(systems=PEERS)
    args = parser.parse_args()
    harness = Harness.of(args)

    def row(name: str, *systems: str) -> list[str]:
        ours, *peers = (predictions_of(harness, s, name, resume=args.resume) for s in systems)
        return row_of(name, sample_of(harness, name), ours, peers)

    last = ("lead", "95% interval", "by exact match")
    blocks = {
        "languages": table(
            ("set", "documents", "kptk `fast`", "YAKE", "KeyBERT", *last),
            [row(name, OURS, *PEERS) for name in args.sets],
        ),
        "general-mode": table(
            ("set", "documents", "general mode", "YAKE", *last),
            [row(name, GENERAL, "yake") for name in args.sets if name in GENERAL_SETS],
        ),
    }
    show(blocks)
    if args.sets == list(SAMPLES):
        publish(blocks, [ROOT / "docs" / "languages.md"])


if __name__ == "__main__":
    main()
