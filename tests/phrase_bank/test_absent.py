import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit import PhraseBank

SOLAR = [
    "The solar panels on the barn are a source of renewable energy.",
    "Our school has solar panels and teaches renewable energy.",
    "A grant for renewable energy paid for solar panels at the clinic.",
]
ELSEWHERE = ["The choir sang a hymn.", "The recipe needs butter.", "The judge read the verdict."]
TICKETS = [
    "Maria Lopez reports a billing error on the annual invoice.",
    "A refund is due to Maria Lopez after a billing error with her card.",
    "The billing error from March still troubles Maria Lopez and the payment failed.",
    "We phoned Maria Lopez about the subscription charge.",
]


def absent(text, corpus, **settings):
    phrases = kptk.extract(text, bank=PhraseBank.build(corpus), absent_k=20, **settings)
    return {phrase.text: phrase.source for phrase in phrases if not phrase.present}


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Energy from the wind is renewable, unlike coal.", "scattered"),
        ("We fitted solar panels to make clean electricity.", "neighbours"),
        ("Wind turbines and hydroelectric dams make green electricity.", "nearest"),
    ],
)
def test_each_source(text, source):
    assert absent(text, SOLAR + ELSEWHERE)["renewable energy"] == source


def test_the_paper_preset_has_only_its_rule():
    assert absent("Energy from wind is renewable.", SOLAR[:2] + ELSEWHERE, preset="paper") == {
        "renewable energy": "scattered"
    }
    assert absent("We fitted solar panels.", SOLAR + ELSEWHERE, preset="paper") == {}


def test_a_phrase_needs_three_documents_that_are_not_copies():
    text = "We fitted solar panels to make clean electricity."
    form = (
        "The solar panels on the red barn by the mill pond are a source of renewable energy for {}."
    )
    copies = [form.format(user) for user in ("cows", "pigs", "hens", "goats", "ducks")]
    assert absent(text, SOLAR[:2] + ELSEWHERE) == {}
    assert absent(text, copies + ELSEWHERE) == {}


def test_a_name_is_not_offered_however_often_it_occurs():
    text = "Maria asks for a refund: the invoice shows a wrong subscription charge on her card."
    found = absent(text, TICKETS + ELSEWHERE)
    assert "billing error" in found
    assert not any("Lopez" in phrase for phrase in found)


def test_nothing_is_offered_for_an_unrelated_document(bank):
    text = "The sonata opens with a slow theme for the cello, which the piano answers."
    assert all(phrase.present for phrase in kptk.extract(text, bank=bank))


def test_what_only_the_scoring_key_finds_is_not_absent():
    corpus = ["We port the C# compiler.", "A bug hit the C# compiler.", "The C# compiler is fast."]
    assert "C# compiler" in absent("The compiler for C# is slow.", corpus + ELSEWHERE)
    assert "C# compiler" not in absent("The C compiler for C# is slow.", corpus + ELSEWHERE)
