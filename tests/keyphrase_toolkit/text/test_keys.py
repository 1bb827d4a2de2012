import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit import phrase_key
from keyphrase_toolkit.text.keys import scoring_key


# Banks store these. A change here needs a new KEY_VERSION and a migration.
@pytest.mark.parametrize(
    ("key", "variants"),
    [
        ("renew energi", ["renewable energy", "Renewable Energies", "RENEWABLE\nenergy"]),
        ("real time system", ["real-time systems", "real time system", "real‑time system"]),
        ("gpu", ["GPU", "GPUs"]),
        ("ohm law", ["Ohm's law", "Ohm’s Law"]),
        ("spars matrix", ["sparse matrix", "sparse matrices"]),
        ("optim", ["optimisation", "optimization"]),
        ("photosynthesi", ["photo-\nsynthesis", "photo\xadsynthesis"]),
        ("c++", ["C++", "c++"]),
        ("c#", ["C#"]),
        (".net", [".NET"]),
        ("node.js", ["Node.js"]),
        ("", ["", "?!"]),
    ],
)
def test_variants_share_a_key(key, variants):
    assert {phrase_key(variant) for variant in variants} == {key}


def test_the_scoring_key_is_porter_over_letters_and_digits():
    assert scoring_key("Generalized C++ user_name X-rays") == "gener c user name x rai"


@given(st.lists(st.text("abcdeginty", min_size=1, max_size=8), min_size=1, max_size=4))
def test_case_spacing_and_hyphens_do_not_matter(words):
    key = phrase_key(" ".join(words))
    assert phrase_key("-".join(words).upper()) == phrase_key("  ".join(words).title()) == key
