import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from phrase_bank.generator.examples import Example, augmented
from phrase_bank.generator.lexicon import START, START_ABSENT
from phrase_bank.generator.settings import GeneratorSettings

# Here a letter is a word, and a capital is a variant of its small letter.
STEMS = np.array([ord(chr(code).lower()) for code in range(128)])


def words(letters):
    return np.array(list(letters.encode()))


def as_shown(text, labels, in_title=(), seed=0, **settings):
    example = Example(words(text), text.find("|"), [*map(words, labels)], [*map(words, in_title)])
    chosen = GeneratorSettings(**{"absent_only": True} | settings)
    shown = augmented(example, chosen, STEMS, np.random.default_rng(seed))
    kinds = {bytes(w.tolist()).decode(): s for w, s in zip(shown.labels, shown.starts, strict=True)}
    return bytes(shown.words.tolist()).decode(), kinds


def test_the_paper_shows_all_and_tells_no_kinds():
    shown = as_shown("ab|cd", ["ab", "x"], ["a"], absent_only=False)
    assert shown == ("ab|cd", {"ab": START, "x": START})


def test_a_title_example_asks_the_body_for_the_titles_phrases():
    shown = as_shown("abc|xCy", ["x"], ["ab", "c"], title_lessons=1)
    assert shown == ("|xCy", {"ab": START_ABSENT, "c": START})
    assert as_shown("abc|xy", ["x"], title_lessons=1) == ("abc|xy", {"x": START})


def test_hiding_cuts_every_variant_and_nothing_else():
    assert as_shown("ab|aBxbaab", ["ab"], hiding=1) == ("|xba", {"ab": START_ABSENT})


def test_an_absent_labels_rarest_word_goes_everywhere():
    shown = as_shown("|aZxyza", ["az", "xa"], hide_rarest_word=True)
    assert shown == ("|aZyza", {"az": START, "xa": START_ABSENT})


def test_absent_labels_can_be_left_out_unless_there_are_no_others():
    assert as_shown("|ab", ["a", "x"], absent_labels=0) == ("|ab", {"a": START})
    assert as_shown("|ab", ["x"], absent_labels=0) == ("|ab", {"x": START_ABSENT})


@given(st.text("abAB"), st.lists(st.text("ab", min_size=1, max_size=3)), st.integers(0, 99))
def test_a_label_is_shown_as_absent_exactly_if_the_shown_text_lacks_it(text, labels, seed):
    shown, kinds = as_shown(f"|{text}", labels, seed=seed, hiding=0.5, hide_rarest_word=seed % 2)
    assert kinds == {label: START if label in shown.lower() else START_ABSENT for label in labels}
