"""Documents that leave a bank, or are replaced in it."""

import json
import shutil
import warnings
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit import Document, KptkError, PhraseBank
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.storage import folder as stored_folders
from keyphrase_toolkit.storage.atomic import reserved
from phrase_bank.shards import Shard

TESTS = Path(__file__).parent.parent
STORED = [*sorted(TESTS.glob("phrase_bank/stored/*")), *TESTS.glob("released/stored/*bank")]

TEXTS = [
    "The heat pump failed, and we replaced the Heat Pump with a gas boiler in the winter.",
    "We sell heat pumps, solar panels and gas boilers to the farms in the valley.",
    "Teachers like human-computer interaction (HCI) in their lessons on solar panels.",
    "A hospital paid for HCI and for a heat pump last winter, said the nurses.",
    "The hydrochloric index (HCI) of the gas boiler is low, and the roof is old.",
    "The Gas Boiler was sold to Ada Quixby, who has solar panels on the roof.",
    "Nous avons vu un panneau solaire et un barrage dans le village de la vallée.",
    "Les panneaux solaires sont en panne, et nous ne pouvons pas les réparer dans la nuit.",
    "A heat pump installer came to the school with a solar panel and a battery.",
]
POOL = [
    Document(text, title="Heat Pumps" * (n % 4 == 0), id=f"d{n}") for n, text in enumerate(TEXTS)
]
QUIXBY = POOL[5]


def build(documents):
    # The English word vectors serve French too, so that no other model is loaded.
    return PhraseBank.build(documents, preset="fast", embedding_model="built-in")


def derived(bank, folder):
    """The manifest, whose names of files hold their checksums, less the cuts into shards."""
    bank.save(folder)
    manifest = json.loads((folder / "manifest.json").read_text())
    for part in (manifest, *manifest["other_languages"].values()):
        del part["shards"]
    files = {name: file for name, file in manifest["files"].items() if "shard-" not in name}
    return manifest | {"files": files}


def assert_same(bank, expected, folder):
    assert derived(bank, folder / "a") == derived(expected, folder / "b")
    for code, section in expected.sections.items():
        assert bank.sections[code].document_table().equals(section.document_table())


def on_disk(word, folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return [file.name for file in files if word.lower().encode() in file.read_bytes().lower()]


def ids_in(bank):
    return [id for section in bank.held for id in section.document_table()["id"].to_pylist()]


def write(path, *documents):
    lines = (json.dumps({"id": d.id, "title": d.title, "text": d.text}) for d in documents)
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(autouse=True, scope="module")
def no_waiting_for_the_disk():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("os.fsync", lambda _: None)
        yield


@pytest.fixture
def saved(tmp_path):
    build(POOL).save(tmp_path / "bank")
    return tmp_path / "bank"


@settings(max_examples=7)
@given(st.permutations(POOL), st.sets(st.sampled_from(POOL), min_size=1), st.sampled_from([3, 9]))
@example(POOL, set(POOL), 3)
@example(POOL, {POOL[4]}, 9)  # the acronym is left with one meaning
@example(POOL, {POOL[6], POOL[7]}, 9)  # a language goes
def test_a_bank_less_some_documents_equals_one_built_without_them(
    tmp_path_factory, documents, leaving, shard_size
):
    folder = tmp_path_factory.mktemp("removal")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("phrase_bank.shards.SHARD_DOCUMENTS", shard_size)
        build(documents).save(folder / "a")
    bank, expected = (
        PhraseBank.load(folder / "a"),
        build([d for d in documents if d not in leaving]),
    )
    assert bank.remove(document.id for document in leaving) == len(leaving)
    assert_same(bank, expected, folder)
    assert [name for d in leaving for name in on_disk(d.text, folder / "a")] == []
    assert list(kptk.label(POOL, bank=folder / "a")) == list(kptk.label(POOL, bank=expected))


def test_only_the_documents_that_leave_are_mined_and_their_shard_keeps_no_trace(
    sample, monkeypatch
):
    bank, mined, mine = build(sample), [], Shard.mined

    def counting(documents, settings):
        mined.extend(documents := list(documents))
        return mine(documents, settings)

    monkeypatch.setattr(Shard, "mined", counting)
    bank.remove(document.id for document in sample[::9])
    assert [document.id for document in mined] == [document.id for document in sample[::9]]
    [shard], [expected] = (
        bank.main.shards,
        build(d for n, d in enumerate(sample) if n % 9).main.shards,
    )
    assert dict(shard.tables) == dict(expected.tables)


@pytest.mark.parametrize("mined_as", ["Ada Quixby, who likes", "ADA QUIXBY, who has"])
def test_a_shard_that_was_mined_otherwise_is_mined_again(tmp_path, mined_as):
    other = replace(QUIXBY, text=QUIXBY.text.replace("Ada Quixby, who has", mined_as))
    bank = build([*POOL[:5], other])
    bank.main.shards[0].tables["documents"] = build(POOL[:6]).main.shards[0].documents
    bank.remove(QUIXBY.id)
    assert_same(bank, build(POOL[:5]), tmp_path)
    assert on_disk("quixby", tmp_path) == []


@pytest.mark.filterwarnings("ignore:the generator")
@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_a_bank_of_an_earlier_release_forgets(stored, tmp_path):
    folder = shutil.copytree(stored, tmp_path / "bank")
    bank = PhraseBank.load(folder)
    *others, last = bank.main.documents(range(bank.main.size))
    assert on_disk(last.text, folder)
    bank.remove(last.id)
    bank.save(folder)
    assert on_disk(last.text, folder) == []
    # Every preset mines alike, and the phrases need no transformer.
    expected = PhraseBank.build(others, preset="fast", language="en")
    assert list(PhraseBank.load(folder).phrases()) == list(expected.phrases())


def test_the_command_erases_a_document_and_its_phrases(saved, run):
    assert on_disk("quixby", saved)
    status, _, told = run("bank", "remove", saved, "d5", "d6", "d5")
    assert (status, told.split(". ")[0]) == (0, "Removed 2 documents")
    assert on_disk("quixbi", saved) + on_disk("quixby", saved) + on_disk("barrage", saved) == []
    assert PhraseBank.load(saved).add([QUIXBY]) == (1, 0)


def test_an_unknown_id_removes_nothing_unless_it_may_be_missing(saved, run):
    status, _, told = run("bank", "remove", saved, "d5", "D1", "\udcff")
    assert status == 1
    assert "no document with the ids 'D1', '\ufffd'. Nothing was removed" in told
    assert len(ids_in(PhraseBank.load(saved))) == len(POOL)
    assert "Removed 1 document." in run("bank", "remove", saved, "d5", "D1", "--missing-ok")[2]
    with pytest.raises(KptkError, match="an id is Document"):
        PhraseBank.load(saved).remove([POOL[0]])


def test_documents_that_share_an_id_go_only_on_request():
    bank = build(TEXTS[:2])
    bank.add(TEXTS[2:3])
    with pytest.raises(KptkError, match=r"several documents with the id '1'.*all_matches=True"):
        bank.remove(2, 1)
    for text in (TEXTS[3], TEXTS[0]):
        with pytest.raises(KptkError, match="several documents with the id '1'"):
            bank.add([Document(text, id="1")], replace=True)
    assert ids_in(bank) == ["1", "2", "1"]
    both = [Document(text, id="1") for text in (TEXTS[0], TEXTS[3])]
    assert bank.add(both, replace=True).replaced == 1
    assert bank.remove(1, all_matches=True) == 2
    assert ids_in(bank) == ["2"]


def test_replacing_equals_a_build_with_the_new_versions_last(tmp_path):
    bank = build(POOL[:8])
    # Two texts change places, one goes into another language, one stays, and one is new.
    new = [replace(POOL[0], id="d1"), replace(POOL[1], id="d0"), replace(POOL[8], id="d6")]
    new.append(Document("The garden is green, and so is the roof.", id="new"))
    counts = bank.add(iter([*new, POOL[2]]), replace=True)
    assert (*counts, counts.replaced) == (4, 1, 3)
    assert_same(bank, build([*POOL[2:6], POOL[7], *new]), tmp_path)


@settings(max_examples=6)
@given(
    st.dictionaries(st.sampled_from(["d0", "d1", "d4", "d6", "new"]), st.sampled_from(TEXTS[6:]))
)
def test_any_edits_equal_a_build_of_the_last_versions(tmp_path_factory, edits):
    new = [Document(f"{text} 2.", id=id) for id, text in edits.items()]
    bank = build(POOL[:7])
    bank.add(new, replace=True)
    expected = build([*(d for d in POOL[:7] if d.id not in edits), *new])
    assert_same(bank, expected, tmp_path_factory.mktemp("edits"))


def test_a_title_in_another_language_is_no_edit():
    thesis = replace(POOL[1], title="Effets de la mémoire de travail chez les adolescents")
    counts = build([thesis]).add([thesis], replace=True)
    assert (*counts, counts.replaced) == (0, 1, 0)


def test_an_edit_is_a_second_document_until_it_replaces_the_first(saved, run, tmp_path):
    edit = write(tmp_path / "edit.jsonl", replace(QUIXBY, text="The boiler was sold to a farmer."))
    told = run("bank", "add", saved, edit)[2]
    assert "another text under the id 'd5', and now has both. Adding with --replace" in told
    assert ids_in(PhraseBank.load(saved)).count("d5") == 2
    assert "Give --replace too" in run("bank", "add", saved, edit, "--all-matches")[2]
    told = run("bank", "add", saved, edit, "--replace", "--all-matches")[2]
    assert "Added 0 documents and skipped 1 already in the bank. Removed 1 earlier version" in told
    assert on_disk("quixby", saved) == []


def test_a_position_is_no_id_to_replace_by(tmp_path):
    bank = build(TEXTS[:2])
    (tmp_path / "é.csv").write_text(f"text\n{TEXTS[3].replace(',', '')}\n")
    several = kptk.read_corpus(tmp_path / "é.csv", [TEXTS[4]])
    for documents in ([TEXTS[2]], kptk.read_corpus(tmp_path / "é.csv"), several):
        with pytest.raises(KptkError, match="goes by ids, and these documents have none"):
            bank.add(documents, replace=True)
    with pytest.warns(KptkWarning, match="1 document.* no id"):
        assert bank.add([TEXTS[2], replace(POOL[3], id="2")], replace=True).replaced == 1
    assert ids_in(bank) == ["1", "1", "2"]
    with warnings.catch_warnings(action="error"):
        assert bank.add([TEXTS[4]]) == (1, 0)


def test_a_failed_replacement_removes_nothing(monkeypatch):
    bank = build(POOL)
    monkeypatch.setattr("phrase_bank.section.learn_acronyms", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bank.add([Document("The roof is new.", id="d5")], replace=True)
    assert bank.get("Ada Quixby")
    assert len(ids_in(bank)) == len(POOL)


def test_a_shard_that_waits_for_saving_is_erased_too(tmp_path, monkeypatch):
    monkeypatch.setattr("phrase_bank.shards.SHARD_DOCUMENTS", 3)
    bank = PhraseBank.build(POOL[:6], preset="fast", scratch=tmp_path)
    assert on_disk("quixby", tmp_path)
    bank.remove("d5")
    assert on_disk("quixby", tmp_path) == []


def test_after_a_kill_the_bank_is_whole_and_the_same_command_finishes(
    saved, run, tmp_path, monkeypatch
):
    moments = []

    def copy_as_a_kill_would_leave_it(_):
        moments.append(shutil.copytree(saved, tmp_path / f"killed-{len(moments)}"))

    with monkeypatch.context() as patch:
        patch.setattr(stored_folders, "sync_folder", copy_as_a_kill_would_leave_it)
        run("bank", "remove", saved, "d5")
    assert [len(ids_in(PhraseBank.load(folder))) for folder in moments] == [9, 8]
    for folder in moments:
        assert on_disk("quixby", folder)
        run("bank", "remove", folder, "d5")
        assert {file.name for file in folder.iterdir()} == {file.name for file in saved.iterdir()}


def test_a_second_writer_cannot_bring_a_document_back(saved):
    first, second = PhraseBank.load(saved), PhraseBank.load(saved)
    first.remove("d5")
    first.save(saved)
    second.add(["The garden is green."])
    with pytest.raises(KptkError, match="changed by another process"):
        second.save(saved)
    assert on_disk("quixby", saved) == []


def test_what_a_training_left_goes_but_not_while_it_runs(saved, run):
    runs = saved / "training"
    for name in ("default/checkpoint/best", "default/silver-a.jsonl", "paper-fr/silver-b.jsonl"):
        (runs / name).parent.mkdir(parents=True, exist_ok=True)
        (runs / name).write_text("Quixby")
    with reserved(runs / "default", None):
        assert "another process is training" in run("bank", "remove", saved, "d5")[2]
    assert run("bank", "remove", saved, "d5")[0] == 0
    assert on_disk("quixby", saved) == ["silver-b.jsonl"]  # French has lost nothing


def test_a_generator_is_not_kept_if_a_document_left_while_it_learned(tmp_path, monkeypatch):
    folder = shutil.copytree(TESTS / "released/stored/bank", tmp_path / "bank")
    first = next(PhraseBank.load(folder).main.documents([0]))

    def training(section, preset, *_, checkpoints, **__):
        (checkpoints.folder / "silver-a.jsonl").write_text(first.text)
        build([QUIXBY]).save(folder)
        return section.generators[preset]

    monkeypatch.setattr("keyphrase_toolkit.jobs.train_generator.check_size", lambda *_: None)
    monkeypatch.setattr("keyphrase_toolkit.jobs.train_generator.train_bank_generator", training)
    with pytest.raises(KptkError, match="removed from the bank while the generator learned"):
        kptk.train_generator(folder)
    assert on_disk(first.text, folder) == []


def test_a_generator_goes_only_with_a_document_that_it_knows(tmp_path):
    bank = PhraseBank.load(TESTS / "released/stored/bank")
    generators = bank.main.generators
    bank = build(bank.main.documents(range(bank.main.size)))
    bank.main.generators.update(generators)
    first = next(bank.main.documents([0]))
    bank.add([replace(QUIXBY, id="later")])
    bank.remove("later")
    assert bank.info()["generators"].keys() == {"default", "paper"}
    with pytest.warns(KptkWarning, match="generator for the .* preset learned from text"):
        bank.remove(first.id)
    bank.save(tmp_path)
    assert list(tmp_path.glob("generator*")) == []


def test_a_generator_goes_with_the_last_document_that_has_one_of_its_words():
    generator = PhraseBank.load(TESTS / "released/stored/bank").main.generators["default"]
    assert "cello" in generator.lexicon.words
    bank = build(["The cello is old.", "The cello is new."])
    bank.main.generators["default"] = generator
    bank.remove("1")
    assert bank.main.generators
    with pytest.warns(KptkWarning, match="removed too"):
        bank.remove("2")
    assert not bank.main.generators
