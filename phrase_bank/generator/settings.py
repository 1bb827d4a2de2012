"""The generator's hyperparameters under each preset."""

from dataclasses import dataclass

from keyphrase_toolkit.training.settings import TrainingSettings, number

LEAST_DOCUMENTS = 200


@dataclass(frozen=True, kw_only=True)
class GeneratorSettings(TrainingSettings):
    """The defaults are AutoKeyGen's, where it has the setting."""

    max_documents: int = number(0, 0)
    """0 sets no limit."""
    vocabulary: int = number(50_000, 10)
    output_vocabulary: int = number(12_000, 10)
    """Only words of labels can be written, and scoring each of them is most of the cost."""
    input_words: int = number(512, 1, 10_000)
    embedding_size: int = number(200, 1, 4096)
    hidden_size: int = number(256, 2, 4096)
    dropout: float = number(0.5, 0, 0.99)
    teacher_forcing: float = number(0.5, 0, 1)
    pretrained_words: bool = False
    """Start from the embedding model's word vectors, and write with the same ones."""
    absent_only: bool = False
    """Tell the decoder which kind each label is, and ask it for absent phrases."""
    absent_labels: float = number(1.0, 0, 1)
    """How often an absent label is shown. Always, and it only echoes what the bank offers."""
    title_lessons: float = number(0.0, 0, 1)
    """How often a document is shown without its title, with the title's phrases as labels."""
    hiding: float = number(0.0, 0, 1)
    """The chance that a present label is cut from the text, and so learned as absent."""
    hide_rarest_word: bool = False
    """Also cut an absent label's rarest word wherever it occurs, so that copying will not do."""
    beam_width: int = number(20, 1, 200)
    max_words: int = number(5, 1, 10)
    each_kind: bool = False
    """Under `paper`, give `beam_width` present phrases and as many absent ones, and not in all."""
    probability_weight: float = number(0.0, 0, 1000)
    """Under `paper`, RankScore is multiplied by √(1 + this × the generator's probability)."""


PRESET_SETTINGS = {
    "paper": GeneratorSettings(
        schedule="stepped", warm_up=0.0, clip_norm=0.0, each_kind=True, probability_weight=10.0
    ),
    "default": GeneratorSettings(
        epochs=8,  # on a few thousand documents, the held-out loss rises after that
        max_steps=4000,
        learning_rate=3e-3,
        vocabulary=30_000,
        output_vocabulary=8000,
        input_words=256,
        dropout=0.1,
        teacher_forcing=1.0,
        pretrained_words=True,
        absent_only=True,
        absent_labels=0.1,
        title_lessons=0.5,
        hiding=0.5,
        hide_rarest_word=True,
    ),
}
