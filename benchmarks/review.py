"""Whether choosing the documents of a review beats taking them at random.

    OMP_NUM_THREADS=1 python -m benchmarks.review DATA

A simulated user answers from the gold: they accept what is in it, and add the rest. It rewrites the
table in docs/review.md.
"""

import random
from collections.abc import Callable

import numpy as np

import keyphrase_toolkit as kptk
from benchmarks import pages
from benchmarks.few_labels import DRAWS, SPLITS, start_without
from benchmarks.harness import ROOT, Harness, common_options
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.jobs.sampling import varied_sample
from keyphrase_toolkit.supervised.correction.learner import Learner
from keyphrase_toolkit.text.languages import ENGLISH

Documents = list[kptk.Document]
REVIEWED, POOL, SCORED = 20, 120, 250
_ROUNDS = 4


def at_random(pool: Documents, learner: Learner) -> Documents:
    return pool[:REVIEWED]


def varied(pool: Documents, learner: Learner) -> Documents:
    return varied_sample(pool, REVIEWED, ENGLISH)


def by(worth: Callable[[np.ndarray], float]) -> Callable[[Documents, Learner], Documents]:
    """Fit, take the documents whose suggestions' chances are worth most among some, and again."""

    def choose(pool: Documents, learner: Learner) -> Documents:
        chosen: Documents = []
        for start in range(_ROUNDS):
            results = learner.extractor(chosen).label_batch(pool[start::_ROUNDS])
            results.sort(key=lambda r: -worth(np.array([p.score for p in r.keyphrases] or [0])))
            chosen += [result.document for result in results[: REVIEWED // _ROUNDS]]
        return chosen

    return choose


WAYS = {
    "at random": at_random,
    "varied, as `kptk teach` does": varied,
    "most uncertain suggestions": by(lambda chances: chances @ (1 - chances)),
    "weakest best suggestion": by(lambda chances: -chances.max()),
}


def draws_of(name: str, harness: Harness) -> tuple[float, list[list[float]]]:
    """Return present F1@5 of the starting model, and that of each draw in each way."""
    rest, test = (list(kptk.read_corpus(harness.split(name, split))) for split in SPLITS[name])
    learner = Learner(Options(model=start_without(name, harness), top_k=10, absent_k=0))
    batch = learner.extractor([]).batch(test[:SCORED])

    def score(reviewed: Documents) -> float:
        model = learner.extractor(reviewed)
        lists = model.pipelines.present.phrases(batch.changed(*model.parts), 10)
        return kptk.evaluate(lists, test[:SCORED], progress=False)["present F1@5"]

    pools = [random.Random(draw).sample(rest, min(POOL, len(rest))) for draw in range(DRAWS)]
    found = score([]), [[score(way(pool, learner)) for pool in pools] for way in WAYS.values()]
    print(name, found, flush=True)
    return found


def main() -> None:
    args = common_options(__doc__, choose_systems=False).parse_args()
    harness = Harness(args.data, args.work.resolve(), args.peers, args.threads)
    untrained, scores = map(np.array, zip(*(draws_of(n, harness) for n in SPLITS), strict=True))
    scores = scores.swapaxes(0, 1)
    rows = [["none", *(f"{x:.1f}" for x in (*untrained, untrained.mean())), ""]]
    for way, found in zip(WAYS, scores, strict=True):
        gains = (found - scores[0]).ravel()
        gain = f"{gains.mean():+.1f} ± {gains.std(ddof=1) / np.sqrt(len(gains)):.1f}"
        means = (f"{x:.1f}" for x in (*found.mean(axis=1), found.mean()))
        rows.append([way, *means, gain if gains.any() else ""])
    blocks = {"review": pages.table(["documents", *SPLITS, "mean", "over random"], rows)}
    pages.show(blocks)
    pages.publish(blocks, [ROOT / "docs" / "review.md"])


if __name__ == "__main__":
    main()
