from dataclasses import replace

import pytest

from keyphrase_toolkit import Document, KptkError
from keyphrase_toolkit.core.document import fingerprint
from keyphrase_toolkit.supervised.split import split_documents


def split(documents, valid=None, **options):
    return split_documents(documents, valid, **{"most_valid": 2000} | options)


def pumps(count, phrases=("pump", "boiler")):
    return [Document(f"Pump number {n}", id=str(n), keyphrases=phrases) for n in range(count)]


def test_a_tenth_is_held_out_whatever_the_order():
    parts = split(pumps(50))
    assert (len(parts.train), len(parts.valid)) == (45, 5)
    assert set(parts.train) | set(parts.valid) == set(pumps(50))
    assert split(pumps(50)[::-1]) == parts


def test_what_is_left_out_is_counted_by_its_reason():
    documents = pumps(6)
    again = replace(documents[1], text="Pump  number 1", keyphrases=["number", "pump"])
    others = [Document("Unlabelled"), Document("x", keyphrases=["?"]), Document(keyphrases=["a"])]
    parts = split([*documents, again, *others], [documents[0], Document("Unlabelled")])
    assert parts.summary == {
        "documents": 5,
        "valid_documents": 1,
        "held_out": False,
        "present_phrases": 6,
        "absent_phrases": 5,
        "skipped": {
            "repeating another's text, which takes their keyphrases": 1,
            "with no keyphrases": 2,
            "with no text": 1,
            "for validation, with no keyphrases": 1,
            "also among the validation documents": 1,
        },
    }
    assert {d.id: d.keyphrases for d in parts.train}["1"] == ("pump", "boiler", "number")


def test_the_held_out_part_has_a_phrase_to_find():
    documents = pumps(2) + pumps(40, ["boiler"])[2:]
    parts = split(documents)
    assert [sum("pump" in d.keyphrases for d in part) for part in (parts.train, parts.valid)] == [
        1,
        1,
    ]


def test_what_an_earlier_model_saw_is_not_held_out_if_others_can_be():
    documents = pumps(30)
    assert set(split(documents, seen_before=set(map(fingerprint, documents[3:]))).valid) == set(
        documents[:3]
    )
    with pytest.warns(UserWarning, match="trained on 3 of the validation"):
        split(documents, seen_before=set(map(fingerprint, documents)))


@pytest.mark.parametrize(
    ("documents", "valid", "message"),
    [
        ([], None, "no document has both"),
        (pumps(9, []), None, "with keyphrases_field"),
        (pumps(9, ["boiler"]), None, "occurs in its text. Give more"),
        (pumps(1), None, "once those for validation are set aside"),
        (pumps(9), pumps(9), "others than those of valid"),
        (pumps(9), pumps(1, ["boiler"]), "no validation document"),
    ],
)
def test_too_little_to_learn_from(documents, valid, message):
    with pytest.raises(KptkError, match=message):
        split(documents, valid)
