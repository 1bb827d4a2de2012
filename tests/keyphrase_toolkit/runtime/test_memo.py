from keyphrase_toolkit.runtime.memo import memoised


def test_a_full_cache_begins_anew(monkeypatch):
    monkeypatch.setattr("keyphrase_toolkit.runtime.memo.CACHED_WORDS", 2)
    asked = []
    length = memoised(lambda word: asked.append(word) or len(word))
    assert list(map(length, ["a", "bb", "a", "ccc", "a"])) == [1, 2, 1, 3, 1]
    assert asked == ["a", "bb", "ccc", "a"]
