"""A genre that is given overrules the guess, however it is given."""

import json

import pytest

import keyphrase_toolkit as kptk

TICKET = "I was charged twice for my subscription. Please send a refund."


@pytest.mark.parametrize(("genre", "has_it"), [(None, True), ("ticket", True), ("article", False)])
def test_by_argument_and_by_flag(run, tmp_path, genre, has_it):
    texts = [phrase.text for phrase in kptk.extract(TICKET, preset="fast", genre=genre)]
    assert ("charged twice" in texts) == has_it
    (tmp_path / "ticket.txt").write_text(TICKET)
    flag = ["--genre", genre] if genre else []
    status, out, _ = run("extract", tmp_path / "ticket.txt", "--preset", "fast", *flag)
    assert (status, {p["text"] for p in json.loads(out)["keyphrases"]}) == (0, set(texts))


def test_a_transcript_loses_a_speaker_whom_the_guess_would_keep():
    def texts(genre):
        text = "Moderator: The budget covers the new library."
        return {phrase.text.lower() for phrase in kptk.extract(text, preset="fast", genre=genre)}

    assert texts(None) - texts("transcript") == {"moderator"}


def test_a_bad_value_is_refused_with_the_good_ones(run, tmp_path):
    with pytest.raises(kptk.KptkError, match=r"genre.*ticket") as refused:
        kptk.extract(TICKET, preset="fast", genre="poem")
    assert "--genre" not in str(refused.value)
    (tmp_path / "ticket.txt").write_text(TICKET)
    status, out, err = run("extract", tmp_path / "ticket.txt", "--genre", "poem")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert all(word in err for word in ("genre", "poem", "ticket"))
