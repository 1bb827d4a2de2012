import pytest

from keyphrase_toolkit import Document, phrase_key
from keyphrase_toolkit.text.genres import guess_genre
from keyphrase_toolkit.text.languages import ENGLISH


@pytest.mark.parametrize(
    ("genre", "text"),
    [
        ("article", ""),
        ("article", "Talks failed and flights were delayed, officials said."),
        ("article", "Background: Sepsis is common. Methods: We read charts. Results: It fell."),
        ("article", "Ingredients: flour\nTime: 20 minutes\nServes: 4"),
        ("post", "How do I feed my sourdough starter? Should I use rye flour?"),
        ("ticket", "I can't open my invoice. Please help."),
        ("review", "Flimsy lid, and overpriced."),
        ("transcript", "Ann: Is it built?\nTom: It is.\nAnn: Ship it."),
        ("transcript", "Agent: How can I help? Customer: My router is slow."),
        ("transcript", "Ann Berg  0:03\nWelcome\n\nTom  0:09\nThe gateway is done"),
        ("transcript", "00:01:15 welcome back 00:01:19 to the bakery 00:01:25 where we knead"),
        ("transcript", "So, um, the gateway is, uh, done."),
    ],
)
def test_the_guess(genre, text):
    assert guess_genre(Document(text)) == genre


def test_posts_and_transcripts_are_known_in_other_languages():
    assert guess_genre(Document("Je cherche mon train. Où est-il ?"), "fr") == "post"
    assert guess_genre(Document("Eva: Hallo.\nJan: Wie geht es?\nEva: Gut."), "de") == "transcript"


@pytest.mark.parametrize(
    ("text", "forms", "key"),
    [
        ("pump.then we", ["pump", ".", "then", "we"], "pump.then we"),
        (
            "np.all and amazon.in too",
            ["np.all", "and", "amazon.in", "too"],
            "np.all and amazon.in too",
        ),
        ("OS/2 or width/2", ["OS/2", "or", "width", "/", "2"], "os 2 or width 2"),
        ("an x - ray - like , dim", ["an", "x-ray-like", ",", "dim"], "an x ray like dim"),
        ("Wait - it hums, loudly", ["Wait", "-", "it", "hums", ",", "loudly"], "wait it hum loud"),
    ],
)
def test_spacing_is_mended_in_the_words_but_not_in_the_key(text, forms, key):
    assert [word.form for word in ENGLISH.split(text)] == forms
    assert phrase_key(text) == key
