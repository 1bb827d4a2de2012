import shutil

import pytest
import torch
import transformers

from keyphrase_toolkit import KptkError
from keyphrase_toolkit.supervised.backbone import pretrained_backbone


def as_a_pickle(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")


def without_a_tokenizer(folder):
    for file in [*folder.glob("tokenizer*"), *folder.glob("vocab*")]:
        file.unlink()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (as_a_pickle, "model.safetensors"),
        (without_a_tokenizer, "no tokenizer"),
        (transformers.T5Config().save_pretrained, "has a decoder too"),
        (shutil.rmtree, "does not exist"),
    ],
)
def test_what_cannot_be_a_backbone_is_named(spoil, message, backbones, tmp_path):
    folder = shutil.copytree(backbones["wordpiece"], tmp_path / "backbone")
    spoil(folder)
    with pytest.raises(KptkError, match=message):
        pretrained_backbone(str(folder))


def test_the_encoder_is_rebuilt_as_it_was_but_for_dropout(backbones):
    backbone, weights = pretrained_backbone(str(backbones["byte-level"]))
    encoder = backbone.encoder(dropout=0.0).train()
    encoder.load_state_dict(weights)
    original = transformers.AutoModel.from_pretrained(backbones["byte-level"]).eval()
    ids = torch.arange(4, 4 + backbone.window(9999))[None]
    assert torch.allclose(encoder(ids)[0], original(ids)[0], atol=1e-5)
