import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_toolkit import Document
from keyphrase_toolkit.text.acronyms import definitions_in, is_use_of
from keyphrase_toolkit.text.analysis import Analysis

seeded = settings(derandomize=True, deadline=None)


def pairs_in(text, title=""):
    analysis = Analysis.of(Document(id="1", title=title, text=text))
    return [tuple(map(analysis.text_at, pair)) for pair in definitions_in(analysis)]


@pytest.mark.parametrize(
    ("text", "long", "short"),
    [
        (
            "{} ({}) studies interfaces. HCI borrows from psychology.",
            "Human-computer interaction",
            "HCI",
        ),
        (
            "We used {1} ({0}) to train welders. Virtual reality cut their errors.",
            "virtual reality",
            "VR",
        ),
        ("We train {} ({}).", "convolutional neural networks", "CNNs"),
        ("It lowers the {} [{}] at night.", "quality of service", "QoS"),
        ("Each had an early {} ({}).", "electroencephalography", "EEG"),
        ("Adults with {} ({}) took part.", "type 2 diabetes mellitus", "T2DM"),
        ("A {} ({}) scan.", "three-dimensional", "3D"),
        ("In {} ({}; Smith 2020) users matter.", "human-computer interaction", "HCI"),
        ("In {} (or {}) users matter.", "human-computer interaction", "HCI"),
        ('The {} ("{}") agreed.', "World Health Organization", "WHO"),
        ("We ran an {} ({}).", "atomic absorption analysis", "AAA"),
        ("Infertile couples chose {} ({}).", "in vitro fertilization", "IVF"),
        ("we fit a {} ( {} ) to it .", "support vector machine", "svm"),
        ("serum {} ( {} ) rose .", "interleukin-6", "il-6"),
        ("two {} ( {} ) agree .", "randomized controlled trials", "rcts"),
    ],
)
def test_a_definition_is_found(text, long, short):
    assert pairs_in(text.format(long, short)) == [(long, short)]


@pytest.mark.parametrize(
    "text",
    [
        "Some errors exist (see above).",
        "It appeared in 2 0 1 9 (2019).",
        "It is an important issue (ii) to us.",
        "We drew on census and national data (Canada).",
        "The effect is genetic (gene).",
        "It was heavy. Cold iron (HCI) helped.",
        "It uses HCI (HCI).",
        "A virtual reality (VR",
        "(VR) ()",
    ],
)
def test_a_mere_parenthesis_defines_nothing(text):
    assert pairs_in(text) == []


def test_a_long_form_does_not_cross_the_end_of_the_title():
    assert pairs_in("reality (VR) sells.", title="Virtual") == []


@pytest.mark.parametrize(
    ("form", "short_form", "expected"),
    [
        ("CNNs", "CNN", True),
        ("CNN", "CNNs", True),
        ("hci", "HCI", True),
        ("U.N", "UN", True),
        ("SVMs", "svm", True),
        ("rct", "rcts", True),
        ("aids", "AIDS", False),
        ("AID", "AIDS", False),
        ("aid", "aids", False),
        ("Who", "WHO", False),
    ],
)
def test_uses_of_a_short_form(form, short_form, expected):
    assert is_use_of(form, short_form) == expected


@seeded
@given(st.lists(st.text("bcdfgklmnp", min_size=4, max_size=8), min_size=2, max_size=6))
def test_initials_always_define_their_words(words):
    long, short = " ".join(words), "".join(word[0] for word in words).upper()
    if short.lower() not in words:
        assert pairs_in(f"We use the {long} ({short}) here.") == [(long, short)]


@seeded
@given(st.lists(st.sampled_from([*'()[];,-"', "or", "VR", "vr", "virtual reality", "¶"])))
def test_the_two_forms_lie_apart_and_inside_the_document(pieces):
    analysis = Analysis.of(Document(id="1", text=" ".join([*pieces, ". Big data (BD)", *pieces])))
    for definition in definitions_in(analysis):
        first, second = sorted(definition)
        assert 0 <= first[0] < first[1] < second[0] < second[1] <= len(analysis)
