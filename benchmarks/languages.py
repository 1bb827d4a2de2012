"""Exact-match quality on French, against YAKE set to French.

    python -m benchmarks.languages DATA

With every set, it rewrites its table in the docs. With --sets it only prints. YAKE's
predictions are kept in --work and used again.
"""

from benchmarks.harness import Harness, common_options
from benchmarks.pages import publish, show, table
from benchmarks.quality import MAIN_MEASURE, Result, result_of
from keyphrase_toolkit import compare

SETS = ("taln-fr", "wikinews-fr", "papyrus-fr")
SYSTEMS = ("kptk-fr", "yake-fr")
_HEADER = (
    *("set", "documents", "kptk F1@5", "YAKE F1@5", "lead", "95% interval"),
    *("kptk F1@10", "YAKE F1@10", "kptk absent R@10"),
)


def row_of(name: str, ours: Result, peer: Result) -> list[str]:
    lead = compare(ours.predictions, peer.predictions, ours.gold, measures=MAIN_MEASURE)[
        MAIN_MEASURE
    ]
    absent = ours.evaluation.figures.get("absent R@10")
    return [
        name,
        f"{lead.documents:,}",
        *(f"{result.evaluation[MAIN_MEASURE]:.1f}" for result in (ours, peer)),
        f"{lead.difference:+.1f}",
        f"{lead.low:.1f} to {lead.high:.1f}",
        *(f"{result.evaluation['present F1@10']:.1f}" for result in (ours, peer)),
        "" if absent is None else f"{absent:.1f}",
    ]


def main() -> None:
    parser = common_options(__doc__, choose_systems=False)
    parser.add_argument("--sets", nargs="+", default=list(SETS))
    parser.add_argument("--resume", action="store_true", help="keep kptk's predictions")
    parser.set_defaults(systems=SYSTEMS)
    args = parser.parse_args()
    harness = Harness.of(args)
    rows = [
        row_of(name, *(result_of(harness, s, name, "test", resume=args.resume) for s in SYSTEMS))
        for name in args.sets
    ]
    blocks = {"french": table(_HEADER, rows)}
    show(blocks)
    if args.sets == list(SETS):
        publish(blocks)


if __name__ == "__main__":
    main()
