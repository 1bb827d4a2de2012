from hypothesis import example, given, settings
from hypothesis import strategies as st

from keyphrase_toolkit import Document, phrase_key
from keyphrase_toolkit.text.analysis import Analysis

PIECES = [
    "pump",
    "Ohm",
    "s",
    "C",
    "R",
    "NET",
    "2",
    "'s",
    "&amp;",
    "&nbsp;",
    "\n",
    *"'’-–/&+#.\xad   ",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
@example("pump&nbsp;'s")
def test_any_place_is_spelt_and_sliced_with_its_own_key(text):
    document = Document(text)
    analysis = Analysis.of(document).compact
    rows = [row for row, key in enumerate(analysis.keys) if key]
    for place in ((first, last + 1) for first in rows for last in rows if first <= last):
        if all(map(analysis.may_be_inside, range(*place))):
            key = analysis.key_at(place)
            assert phrase_key(analysis.text_at(place)) == key
            assert phrase_key(analysis.span_at(place).text_in(document)) == key
            assert analysis.occurrences(key)
