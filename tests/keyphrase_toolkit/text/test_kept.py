import keyphrase_toolkit as kptk
from keyphrase_toolkit.text import kept
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import ENGLISH


def labelled(documents, monkeypatch, **options):
    """Each document's phrases, and how many analyses they took."""
    analyse, analysed = Analysis.of, []
    with monkeypatch.context() as patch:
        patch.setattr(Analysis, "of", lambda *given: analysed.append(given) or analyse(*given))
        results = kptk.label(documents, preset="fast", progress=False, **options)
        return [result.keyphrases for result in results], len(analysed)


def test_a_document_is_analysed_once_while_there_is_room(sample, monkeypatch):
    documents = sample[:6]
    phrases, analyses = labelled(documents, monkeypatch)
    assert analyses == 6
    monkeypatch.setattr(kept, "MOST_WORDS", sum(len(Analysis.of(d)) + 50 for d in documents[:2]))
    assert labelled(documents, monkeypatch) == (phrases, 10)


def test_a_genre_that_is_given_overrules_the_kept_one(sample):
    analyses = kept.KeptAnalyses()
    analyses.add([Analysis.of(sample[0])])
    assert analyses.take(sample[0], ENGLISH, "ticket").genre == "ticket"
