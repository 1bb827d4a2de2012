import numpy as np

from keyphrase_toolkit import Keyphrase, Span
from keyphrase_toolkit.ranking.selection import best_first, varied


def phrase(key, score, *extents):
    return Keyphrase(key, key, score, True, "bank", tuple(Span("text", *e) for e in extents))


def keys(phrases):
    return [phrase.key for phrase in phrases]


def test_ties_break_by_key():
    assert keys(best_first([phrase("b", 0.50001), phrase("c", 0.9), phrase("a", 0.5)], 2)) == [
        "c",
        "a",
    ]


def test_a_repeat_in_words_or_meaning_has_its_odds_lowered():
    phrases = [
        phrase("car park", 0.9),
        phrase("car", 0.8),
        phrase("garage", 0.75),
        phrase("oak", 0.7),
    ]
    relatedness = np.eye(4)
    relatedness[0, 2] = relatedness[2, 0] = 0.95
    chosen = varied(phrases, relatedness, 4, np.log(2))
    assert [(p.key, p.score) for p in chosen] == [
        ("car park", 0.9),
        ("oak", 0.7),
        ("car", 0.6667),
        ("garage", 0.6),
    ]


def test_a_weak_part_stays_only_if_it_also_stands_alone_or_the_list_is_long():
    phrases = [
        phrase("heat pump", 0.9, (0, 9)),
        phrase("heat", 0.3, (0, 4), (20, 24)),
        phrase("pump", 0.2, (5, 9)),
    ]
    assert keys(varied(phrases, np.eye(3), 10, 0)) == ["heat pump", "heat"]
    assert keys(varied(phrases, np.eye(3), 50, 0)) == ["heat pump", "heat", "pump"]
