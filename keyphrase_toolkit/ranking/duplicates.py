import numpy as np

from keyphrase_toolkit.ranking.selection import check

P = dict(own=99, share=0.3, on=1, longer=99, head=1)


def whole_terms(c):
    if not P["head"]:
        return c
    keys, occ, scores = c["key"].tolist(), c["occurrences"], c["score"].copy()
    kept = np.ones(len(c), bool)
    for rows in c.by_document():
        singles = {keys[r]: r for r in range(rows.start, rows.stop) if " " not in keys[r]}
        for r in range(rows.start, rows.stop):
            if " " in keys[r]:
                ws = keys[r].split()
                for w in ws[-1:] if P["head"] == 1 else ws:
                    s = singles.get(w)
                    if (
                        s is not None
                        and scores[s] > scores[r]
                        and len(occ[r]) >= P.get("least", 2)
                        and len(occ[r]) >= P["share"] * len(occ[s])
                    ):
                        scores[r], scores[s] = scores[s], scores[r]
    return c.with_columns(score=scores)


@check
def no_near_duplicate(c, row, chosen):
    if not P["on"]:
        return True
    keys = c["key"]
    key = f" {keys[row]} "
    occ = c["occurrences"]
    for o in chosen:
        other = f" {keys[o]} "
        if key == other:
            continue
        if key in other:
            if len(occ[row]) - len(occ[o]) < P["own"]:
                return False
        elif other in key:
            if len(occ[o]) - len(occ[row]) < P["own"] and len(occ[row]) < P["longer"]:
                return False
    return True
