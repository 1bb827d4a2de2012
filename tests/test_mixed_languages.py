"""A corpus of several languages, from the input's columns to banks and output."""

import csv
import io
import json
import random
import re
from dataclasses import replace
from itertools import chain, permutations

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.errors import KptkWarning, ModelError
from keyphrase_toolkit.corpus.output.layout import heading
from keyphrase_toolkit.index import static_embedding

# The English word vectors serve every language here, so that no other model is loaded.
FAST = {"preset": "fast", "embedding_model": "built-in"}
FLAGS = ("--preset", "fast", "--embedding-model", "built-in")
SUBJECTS = {
    "en": (
        "We saw the {} and the {} near the {} in the {}, but they were not in the {}.",
        "village harbour school valley island suburb farm market library museum clinic",
        "renewable energy,solar panel,wind turbine,battery,inverter,heat pump",
    ),
    "fr": (
        "Nous avons vu un {} et un {} dans un {} du {}, mais ils ne sont pas dans le {}.",
        "village port lycée quartier marché musée jardin théâtre hameau collège",
        "énergie renouvelable,panneau solaire,réseau électrique,compteur,barrage,four",
    ),
}
FRENCH = "Les réseaux électriques sont en panne, et nous ne pouvons pas les réparer dans la nuit."
ENGLISH = "The printer on the third floor is jammed, and we have not been able to clear it."
SWAHILI = "Wakulima wa pwani wanatumia umwagiliaji wa matone ili kuokoa maji wakati wa kiangazi."
THESIS = kptk.Document(
    "We study how the gene BRCA1 affects sleep quality, in a cohort of young adults.",
    title="Effets du gène BRCA1 sur la mémoire de travail chez les adolescents",
)


def part(code):
    (sentence, places, names), draw = SUBJECTS[code], random.Random(0)
    term, *things = names.split(",")
    return [
        kptk.Document(
            sentence.format(*some, *draw.sample(places.split(), 2)),
            title=term * bool(n % 3),
            id=f"{code}{n}",
        )
        for n, some in enumerate(permutations(things, 3))
    ]


MIX = list(chain.from_iterable(zip(part("fr"), part("en"), strict=True)))


@pytest.fixture(scope="module")
def mixed_bank():
    return kptk.PhraseBank.build(MIX, **FAST)


def texts(result):
    return [phrase.text for phrase in result.keyphrases]


def write_csv(path, *rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.mark.parametrize("language", [None, "en,fr", ["French", "English"]])
def test_each_part_of_a_mix_gets_what_a_run_in_its_language_gives(language):
    results = list(kptk.label(MIX, language=language, **FAST))
    assert [result.document for result in results] == MIX
    for code in SUBJECTS:
        alone = list(kptk.label(part(code), language=code, **FAST))
        assert [result for result in results if result.language == code] == alone


def test_absent_phrases_are_in_the_records_own_language(mixed_bank):
    for result in kptk.label(MIX[:2], bank=mixed_bank, absent_k=5):
        own = set(re.findall(r"\w+", " ".join(SUBJECTS[result.language])))
        assert result.absent
        assert {word for phrase in result.absent for word in phrase.text.split()} <= own


def test_a_bank_of_two_languages_is_saved_and_grown_as_it_is_built(
    mixed_bank, tmp_path, monkeypatch
):
    monkeypatch.setattr("phrase_bank.shards.SHARD_DOCUMENTS", 20)
    kptk.PhraseBank.build(part("fr")[:30], **FAST).save(tmp_path)
    bank = kptk.PhraseBank.load(tmp_path)
    assert bank.add(MIX) == (90, 30)
    bank.save(tmp_path)
    bank = kptk.PhraseBank.load(tmp_path)
    info = bank.info()
    assert {code: facts["documents"] for code, facts in info["languages"].items()} == {
        "en": 60,
        "fr": 60,
    }
    assert info == mixed_bank.info()
    assert list(kptk.label(MIX[:6], bank=bank)) == list(kptk.label(MIX[:6], bank=mixed_bank))
    assert bank.get("panneaux solaires").documents == bank.get("solar panels").documents == 36
    assert [bank.search(text, 1)[0].text for text in ("barrage", "battery")] == [
        "barrage",
        "battery",
    ]
    counts = [entry.documents for entry in bank.phrases()]
    assert (len(counts), counts) == (info["phrases"], sorted(counts, reverse=True))


def test_a_bank_keeps_to_the_language_that_it_was_given_until_it_is_widened():
    bank = kptk.PhraseBank.build([ENGLISH], language="en", **FAST)
    with pytest.warns(KptkWarning, match="1 in French"):
        assert [r.language for r in kptk.label([FRENCH], bank=bank)] == ["en"]
    assert [r.language for r in kptk.label([FRENCH], bank=bank, language="auto")] == ["fr"]
    bank.add([FRENCH], language="fr")
    assert [r.language for r in kptk.label([FRENCH, ENGLISH], bank=bank)] == ["fr", "en"]
    with pytest.raises(kptk.KptkError, match=r"is de, but the bank is for English \(en\), French"):
        kptk.extract("Text", bank=bank, language="de")


def test_english_gives_what_it_gives_when_it_is_named(sample):
    documents = [*sample[::4], "VPN down", "kubectl CrashLoopBackOff", "Rio de Janeiro", ""]
    named = list(kptk.label(documents, preset="fast", language="en"))
    assert list(kptk.label(documents, preset="fast")) == named


def test_a_title_in_another_language_is_read_in_its_own():
    [result] = kptk.label([THESIS], preset="fast", top_k=20)
    assert result.language == "en"
    assert {"sleep quality", "mémoire de travail"} <= set(texts(result))
    assert not {"du", "sur", "chez", "les", "la"} & {
        t.split()[edge] for t in texts(result) for edge in (0, -1)
    }
    assert all(s.text_in(THESIS) == p.text for p in result.present for s in p.spans)
    [gene] = [phrase for phrase in result.present if phrase.text == "BRCA1"]
    assert [span.field for span in gene.spans] == ["title", "text"]
    scores = [phrase.score for phrase in result.present]
    assert scores == sorted(scores, reverse=True)
    assert len(kptk.extract(THESIS, preset="fast", top_k=6)) == 6
    stopped = kptk.extract(THESIS, preset="fast", top_k=20, stop_phrases=["mémoires de travail"])
    assert "mémoire de travail" not in [phrase.text for phrase in stopped]


def test_a_language_that_cannot_be_read_gets_plain_phrases_and_one_warning():
    with pytest.warns(KptkWarning, match="2 of 3 .* cannot read Swahili") as caught:
        results = list(kptk.label([SWAHILI, ENGLISH, f"{SWAHILI} Asante."], preset="fast"))
    assert len(caught) == 1
    assert results[0].present
    assert not {"wa", "ili"} & {t.split()[edge] for t in texts(results[0]) for edge in (0, -1)}


def test_a_model_that_cannot_be_fetched_for_a_stray_record_does_not_stop_the_run(monkeypatch):
    def offline(name):
        if name != "built-in":
            raise ModelError("there is no network", "Connect")
        return static_embedding.load_static_embedder(name)

    monkeypatch.setattr("phrase_bank.settings.load_static_embedder", offline)
    monkeypatch.setattr(
        "phrase_bank.settings.default_embedding_model",
        lambda code, static: "built-in" if code == "en" else "far/away",
    )
    with pytest.warns(KptkWarning, match="no network. French is ranked with .* of English"):
        [_, french] = kptk.label([ENGLISH, FRENCH], preset="fast")
    assert "réseaux électriques" in texts(french)


def test_the_language_can_change_with_each_request():
    extractor = kptk.UnsupervisedExtractor(**FAST)
    assert [r.language for r in extractor.label(["VPN", FRENCH])] == ["en", "fr"]
    assert [r.language for r in extractor.changed(language="fre").label(["VPN"])] == ["fr"]
    assert [r.language for r in extractor.label([kptk.Document("VPN", language="fr")])] == ["fr"]
    with pytest.raises(kptk.KptkError, match="'xx' is not supported"):
        extractor.changed(language="xx")


def test_the_built_in_model_reads_each_record_in_its_language(mixed_bank):
    options = {"mode": "supervised", "bank": mixed_bank, "top_k": 3}
    results = list(kptk.label([ENGLISH, FRENCH], **options))
    assert [result.language for result in results] == ["en", "fr"]
    assert "réseaux électriques" in texts(results[1])
    english = kptk.extract(ENGLISH, language="en", **options)
    assert list(results[0].keyphrases) == english
    assert english != kptk.extract(ENGLISH, bank=mixed_bank, top_k=3)


def test_a_vocabulary_in_one_language_serves_records_in_another(tmp_path):
    path = write_csv(tmp_path / "terms.csv", ["id", "label@en"], ["t1", "BRCA1"])
    document = replace(THESIS, text=f"{FRENCH} Le gène BRCA1 est en cause.")
    found = kptk.extract(document, vocabulary=path, vocabulary_only=True, **FAST)
    assert [phrase.term_id for phrase in found] == ["t1"]


def test_tables_show_the_dictionary_form_and_json_the_text(run, tmp_path):
    path = write_csv(tmp_path / "in.csv", ["text"], [FRENCH], ["We sell heat pumps."])

    def output(*flags):
        status, out, told = run("extract", path, *FLAGS, *flags)
        assert status == 0, told
        return out

    lines = list(map(json.loads, output().splitlines()))
    assert [line["language"] for line in lines] == ["fr", "en"]
    forms = {phrase["text"]: phrase["concept"] for phrase in lines[0]["keyphrases"]}
    assert forms["réseaux électriques"] == "réseau électrique"
    french, english = csv.DictReader(io.StringIO(output("--format", "csv")))
    assert (french["language"], french["present_keyphrases"]) == ("fr", "; ".join(forms.values()))
    assert (english["language"], english["present_keyphrases"]) == ("en", "heat pumps")
    for name, mark in (("table", "1 (fr)"), ("ris", "LA  - fr"), ("bib", "language = {fr}")):
        shown = output("--format", name)
        assert mark in shown
        assert "réseau électrique" in shown
    assert "réseau électrique" in output("--into", "subjects")


@pytest.mark.parametrize(
    ("text", "concept", "code", "shown"),
    [
        ("réseaux GSM", "réseau gsm", "fr", "réseau GSM"),
        ("Renommierte Firmen", "renommierte Firma", "de", "renommierte Firma"),
        ("heat pumps", "heat pump", "en", "heat pumps"),
    ],
)
def test_a_heading_has_the_capitals_of_names_but_not_of_its_place(text, concept, code, shown):
    assert heading(kptk.Keyphrase(text, "", 1, True, "bank", concept=concept), code) == shown


def test_a_column_names_the_language_only_when_it_is_asked_to(run, tmp_path):
    rows = (["title", "language"], ["VPN", "fre"], ["VPN", "en-GB"], [FRENCH, ""], [FRENCH, "und"])
    path = write_csv(tmp_path / "in.csv", *rows)

    def lines(*flags):
        return list(map(json.loads, run("extract", path, *FLAGS, *flags)[1].splitlines()))

    named = lines("--language-field", "Language", "--keep-columns")
    assert [line["keyphrase_language"] for line in named] == ["fr", "en", "fr", "fr"]
    assert [line["language"] for line in named] == ["fre", "en-GB", "", "und"]
    assert [line["language"] for line in lines("--language", "en")] == ["en"] * 4
    status, _, told = run("extract", path, *FLAGS, "--language-field", "lang")
    assert status
    assert "there is no column 'lang'" in told


def test_marc_names_the_summarys_language_before_the_books(tmp_path):
    fixed = f'<controlfield tag="008">{"850101s1985":35}ger d</controlfield>'
    title = '<datafield tag="245"><subfield code="a">VPN</subfield></datafield>'
    codes = '<subfield code="a">ger</subfield><subfield code="b">fre</subfield>'
    both = f'{fixed}<datafield tag="041">{codes}</datafield>'
    path = tmp_path / "in.xml"
    records = "".join(f"<record>{fields}{title}</record>" for fields in (fixed, both))
    path.write_text(f'<collection xmlns="http://www.loc.gov/MARC21/slim">{records}</collection>')
    assert [d.language for d in kptk.read_corpus(path, language_field="language")] == ["de", "fr"]
    extractor = kptk.UnsupervisedExtractor(**FAST)
    documents = kptk.read_corpus(path, language_field="008")
    assert [extractor.reading(document).text for document in documents] == ["de", "de"]


def test_a_table_gains_each_rows_language():
    table = pytest.importorskip("pandas").DataFrame({"text": [FRENCH, "VPN"], "in": [None, "fre"]})
    labelled = kptk.label_table(table, language_field="in", **FAST)
    assert list(labelled["language"]) == ["fr", "fr"]
    assert "réseau électrique" in labelled["present_keyphrases"][0]


def test_bank_commands_count_each_language(run, tmp_path):
    path = write_csv(tmp_path / "in.csv", ["text"], [FRENCH], [ENGLISH], [THESIS.text])
    _, _, told = run("bank", "build", path, "--out", tmp_path / "bank", *FLAGS)
    assert "2 in en, 1 in fr" in told
    assert "in fr             1 document" in run("bank", "info", tmp_path / "bank")[1]


def test_workers_and_a_resumed_run_give_the_same_bytes(run, tmp_path, monkeypatch):
    rows = ([d.title, d.text, "fre" * (n == 71)] for n, d in enumerate(MIX))
    path = write_csv(tmp_path / "in.csv", ["title", "text", "in"], *rows)
    command = ("extract", path, *FLAGS, "--language-field", "in", "--out")
    assert run(*command, tmp_path / "shared.jsonl", "--workers", 2)[0] == 0
    label_batch = kptk.UnsupervisedExtractor.label_batch
    with monkeypatch.context() as patch:

        def stopping(self, documents):
            if documents[0].id != "1":
                raise KeyboardInterrupt
            return label_batch(self, documents)

        patch.setattr(kptk.UnsupervisedExtractor, "label_batch", stopping)
        assert run(*command, tmp_path / "resumed.jsonl")[0]
    assert "64 of them before" in run(*command, tmp_path / "resumed.jsonl", "--resume")[2]
    lines = (tmp_path / "resumed.jsonl").read_bytes()
    assert lines == (tmp_path / "shared.jsonl").read_bytes()
    codes = [json.loads(line)["language"] for line in lines.splitlines()]
    assert codes[68:74] == ["fr", "en", "fr", "fr", "fr", "en"]


def test_a_generator_belongs_to_one_of_a_banks_languages(subjects, small_generator, tmp_path):
    model = "sentence-transformers/all-MiniLM-L6-v2"
    french = part("fr")[:3]
    kptk.PhraseBank.build([*french, *subjects], language="fr,en", embedding_model=model).save(
        tmp_path
    )
    silver = {d.id: list(d.keyphrases) for d in [*french, *subjects]}
    options = {"settings": small_generator | {"max_steps": 2, "validations": 1}, "silver": silver}
    assert kptk.train_generator(tmp_path, device="cpu", **options)["language"] == "en"
    languages = kptk.PhraseBank.load(tmp_path).info()["languages"]
    assert [list(languages[code]["generators"]) for code in ("en", "fr")] == [["default"], []]
    assert (tmp_path / "training" / "default-en" / "log.jsonl").exists()
    with pytest.raises(kptk.KptkError, match="the bank has, in French, 3"):
        kptk.train_generator(tmp_path, language="fr")


def test_rejected_phrases_and_partial_labels_are_read_from_their_columns(tmp_path):
    rows = (["text", "Rejected Phrases", "partial"], ["a", "tide; sea", "TRUE"], ["b", "", "no"])
    documents = kptk.read_corpus(write_csv(tmp_path / "in.csv", *rows))
    assert [(d.rejected, d.partial) for d in documents] == [(("tide", "sea"), True), ((), False)]
    [counted] = kptk.read_corpus([{"text": "a", "rejected": 3}])
    assert counted.rejected == ()
