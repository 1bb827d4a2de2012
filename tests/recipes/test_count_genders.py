from keyphrase_toolkit.text.languages import language_for
from recipes.count_genders import endings_of, genders_in


def test_articles_give_genders_but_not_before_a_plural_or_after_a_comma():
    text = "Die Lehrer loben einen Lehrer, das Stuhl heißt. Eine Heizung füllt das Becken."
    found = genders_in([text], language_for("de"))
    assert [found.get(noun) for noun in ("lehrer", "heizung", "becken", "stuhl")] == [*"mfn", None]


def test_an_ending_is_kept_only_where_a_shorter_one_misleads():
    genders = {f"{letter}ung": "f" for letter in "abcdefghi"} | {"sprung": "m"}
    assert endings_of(genders) == {"g": "f", "rung": "m"}
