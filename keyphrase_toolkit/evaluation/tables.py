"""Evaluations and comparisons as text for a terminal."""

from collections.abc import Iterator, Sequence

from keyphrase_toolkit.core.errors import spelled
from keyphrase_toolkit.core.printable import printable
from keyphrase_toolkit.evaluation.comparison import RESAMPLES, Comparison
from keyphrase_toolkit.evaluation.metrics import ABSENT_CLASSES, CUTS
from keyphrase_toolkit.evaluation.scoring import Evaluation
from keyphrase_toolkit.evaluation.terms import TERMS

Row = Sequence[str]

_MEASURES = dict.fromkeys(ABSENT_CLASSES, ("R",)) | {TERMS: ("P", "R", "F1", "nDCG")}


def evaluation_text(result: Evaluation) -> str:
    unlabelled = f", and {result.unlabelled:,} with no gold left out" if result.unlabelled else ""
    blocks = [
        f"Convention: {result.convention.describe()}\nDocuments: {result.documents:,}{unlabelled}",
        _table(list(_exact_rows(result))),
    ]
    if result.embedding_model:
        names = ("soft P", "soft R", "soft F1", "repetition")
        rows = [[name, *(f"{result[f'{name}@{k}']:.2f}" for k in ("10", "M"))] for name in names]
        blocks.append(
            f"By meaning ({printable(result.embedding_model)})\n"
            + _table([["", "@10", "@M"], *rows])
        )
    if thresholds := [row for row in result.by_score if row.kind in _kinds_shown(result)]:
        header = ["", spelled("min_score"), "precision", "recall", "coverage", "per document"]
        rows = [
            [
                row.kind,
                f"{row.min_score:.2f}",
                *(f"{value:.1f}" for value in (row.precision, row.recall, row.coverage)),
                f"{row.phrases_per_document:.1f}",
            ]
            for row in thresholds
        ]
        title = "By score (coverage: the documents that keep a phrase)"
        blocks.append(f"{title}\n{_table([header, *rows])}")
    return "\n\n".join(blocks)


def comparison_text(result: Comparison, name_a: object, name_b: object) -> str:
    rows = [
        [
            name,
            f"{gap.documents:,}",
            f"{gap.a:.2f}",
            f"{gap.b:.2f}",
            f"{gap.difference:+.2f}",
            f"{gap.low:+.2f} to {gap.high:+.2f}",
            f"{gap.p:.4f}",
        ]
        for name, gap in result.differences.items()
    ]
    return (
        f"A: {printable(str(name_a))}\nB: {printable(str(name_b))}\n"
        f"Convention: {result.convention.describe()}\nDocuments: {result.documents:,}\n\n"
        + _table([["", "documents", "A", "B", "A - B", "95% interval", "p"], *rows])
        + "\n\nPaired bootstrap and two-sided paired permutation test: "
        f"{RESAMPLES:,} resamples, seed {result.seed}."
    )


def _kinds_shown(result: Evaluation) -> list[str]:
    """Where the gold holds only ids, the spellings' figures are rows of noughts."""
    only_ids = result.figures.get(f"{TERMS} R@M") and not result["all R@M"]
    return [TERMS] if only_ids else list(result.documents_by_kind)


def _exact_rows(result: Evaluation) -> Iterator[Row]:
    yield ["", *(f"@{cut}" for cut in CUTS), "MAP", "documents"]
    for kind in _kinds_shown(result):
        count = result.documents_by_kind[kind]
        if not count:
            yield [kind, *["-"] * (len(CUTS) + 1), "0"]
            continue
        for measure in _MEASURES.get(kind, ("P", "R", "F1")):
            figures = [f"{result[f'{kind} {measure}@{cut}']:.2f}" for cut in CUTS]
            mean_precision = f"{result[f'{kind} MAP']:.2f}" if measure == "P" else ""
            yield [f"{kind} {measure}", *figures, mean_precision, f"{count:,}"]


def _table(rows: list[Row]) -> str:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in rows
    )
