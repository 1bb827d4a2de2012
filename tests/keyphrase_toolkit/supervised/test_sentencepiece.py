import json
import shutil
from string import ascii_lowercase

import pytest
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from keyphrase_toolkit import Document
from keyphrase_toolkit.supervised.generator.lexicon import Lexicon
from keyphrase_toolkit.supervised.model import SupervisedModel
from keyphrase_toolkit.supervised.subwords import Splitter
from keyphrase_toolkit.supervised.tagger.training import TaggerTask
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import language_for

BRIEF = {"max_steps": 2}


@pytest.fixture
def tokenizer():
    pieces = [
        "<unk>",
        *"▁.,()",
        *ascii_lowercase,
        "▁heat",
        "▁pump",
        "pump",
        "研究",
        "方法",
        "▁方法",
    ]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    tokenizer.normalizer = normalizers.NFKC()
    steps = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)
    return tokenizer


@pytest.mark.parametrize(("code", "text"), [("zh", "研究方法，研究"), ("en", "heat (pump), pump.")])
def test_words_are_cut_as_the_whole_text_is(tokenizer, code, text):
    analysis = Analysis.of(Document(text), language_for(code)).compact

    def ids(version):
        return Splitter(tokenizer, version).split(analysis).ids.tolist()

    assert ids(2) == tokenizer.encode(text).ids
    assert len(ids(1)) > len(ids(2))


def test_the_generator_spells_a_chinese_word_as_a_text_does(tokenizer):
    lexicon = Lexicon(Splitter(tokenizer), ["方法", "pump"], (), language_for("zh"))
    assert set(map(tokenizer.id_to_token, lexicon.subwords)) == {"方法", "▁pump"}


@pytest.fixture
def backbone(tokenizer, backbones, tmp_path):
    folder = shutil.copytree(backbones["byte-level"], tmp_path / "backbone")
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return folder


def version_of(folder):
    return SupervisedModel.load(folder).backbone.splitter.version


def forget_version(manifest):
    stored = json.loads(manifest.read_text())
    del stored.get("recipe", stored)["subwords_version"]
    manifest.write_text(json.dumps(stored))


def test_a_model_with_no_version_keeps_the_first(backbone, indexed, train_small, tmp_path):
    train_small(indexed[:60], tmp_path / "m", backbone=backbone, settings=BRIEF)
    assert version_of(tmp_path / "m") == 2
    forget_version(tmp_path / "m" / "manifest.json")
    train_small(indexed[:60], tmp_path / "next", init=tmp_path / "m", settings=BRIEF)
    assert version_of(tmp_path / "m") == version_of(tmp_path / "next") == 1


def test_a_stopped_run_with_no_version_keeps_the_first(backbone, indexed, train_small, tmp_path):
    def stop(*args):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(TaggerTask, "loss", stop)
        train_small(indexed[:60], tmp_path / "m", backbone=backbone, settings=BRIEF)
    forget_version(tmp_path / "m" / "training" / "tagger" / "checkpoint" / "manifest.json")
    train_small(indexed[:60], tmp_path / "m", backbone=backbone, settings=BRIEF)
    assert version_of(tmp_path / "m") == 1
