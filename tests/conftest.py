import gc
import random
import re
import shutil
from collections import Counter
from dataclasses import replace
from itertools import cycle
from string import printable, punctuation

import pytest
from hypothesis import settings

import keyphrase_toolkit as kptk
from keyphrase_toolkit.cli import main
from keyphrase_toolkit.runtime.device import choose_device

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Files are handed to the workers in order. These take longest, and one that began late would keep
# its worker busy while the others had nothing left to do.
SLOWEST_FILES = (
    "test_faults.py",
    "test_sharing_work.py",
    "test_examples.py",
    "test_recorded_outputs.py",
    "test_conformance.py",
    "test_languages.py",
    "test_train.py",
    "test_training.py",
    "test_supervised_recipes.py",
    "test_train_absent.py",
    "test_commands.py",
    "test_benchmarks.py",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in SLOWEST_FILES)


def pytest_collection_finish():
    # By now torch and the like are imported, and each full collection would walk all their objects.
    gc.freeze()


@pytest.fixture(scope="session")
def sample():
    return list(kptk.sample_corpus())


@pytest.fixture(scope="session")
def bank(sample):
    """Shared by many tests: copy it before changing it."""
    return kptk.PhraseBank.build(sample)


@pytest.fixture(scope="session")
def bank_folder(bank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared") / "bank"
    bank.save(folder)
    return folder


# Subjects, each with the term that only its titles use and the things that its texts speak of.
SUBJECTS = {
    "renewable energy": "solar panel,wind turbine,battery,power grid,inverter,tariff,heat pump",
    "fresh bread": "rye flour,sourdough starter,oven,yeast,crust,loaf,dough",
    "chamber music": "string quartet,cello,violin bow,sonata,piano trio,rehearsal,concert hall",
    "dental care": "tooth decay,gum disease,toothbrush,enamel,root canal,dentist,fluoride",
}
PLACES = "village harbour school valley island suburb city farm market library museum clinic"
SMALL_GENERATOR = {
    "embedding_size": 32,
    "hidden_size": 32,
    "batch_size": 16,
    "epochs": 30,
    "max_steps": 150,
    "learning_rate": 0.02,
    "dropout": 0.1,
    "validations": 3,
    "precision": "float32",
}


@pytest.fixture(scope="session")
def small_generator():
    return SMALL_GENERATOR


@pytest.fixture(scope="session")
def subjects():
    """240 documents, the i-th on subject i % 4, with its term as the gold."""
    draw = random.Random(0)
    documents = []
    for number, (term, things) in zip(range(240), cycle(SUBJECTS.items())):
        a, b, c = draw.sample(things.split(","), 3)
        here, there, far = draw.sample(PLACES.split(), 3)
        text = f"The {a} is near the {b} in the {there}. A {c} came from the {far}, for the {a}."
        title = f"On {term} in the {here}" if number % 3 else f"The {a} in the {here}"
        documents.append(kptk.Document(text, title=title, id=f"d{number}", keyphrases=[term]))
    return documents


@pytest.fixture(scope="session")
def subjects_folder(subjects, tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects") / "bank"
    kptk.PhraseBank.build(subjects).save(folder)
    return folder


@pytest.fixture(scope="session")
def generators_folder(subjects_folder, tmp_path_factory):
    """With a generator for each preset. Copy it before changing it."""
    folder = shutil.copytree(subjects_folder, tmp_path_factory.mktemp("generators") / "bank")
    for preset in ("default", "paper"):
        kptk.train_generator(folder, preset=preset, settings=SMALL_GENERATOR, device="cpu")
    return folder


def save_tiny_backbone(kind, texts, folder):
    """An encoder with random weights, whose tokenizer cuts most words into several pieces."""
    import torch
    import transformers
    from tokenizers import ByteLevelBPETokenizer
    from tokenizers.processors import RobertaProcessing

    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    shape |= {"intermediate_size": 64, "max_position_embeddings": 130}
    if kind == "wordpiece":
        words = Counter(re.findall(r"[a-z]+", " ".join(texts).lower()))
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *printable[:36], *punctuation]
        pieces += [f"##{letter}" for letter in printable[:36]]
        pieces += [word[:5] for word, _ in words.most_common(400)]
        vocabulary = {piece: row for row, piece in enumerate(dict.fromkeys(pieces))}
        tokenizer = transformers.BertTokenizer(vocab=vocabulary)
        config = transformers.BertConfig(vocab_size=len(tokenizer), **shape)
    else:
        bpe, special = ByteLevelBPETokenizer(), ["<s>", "<pad>", "</s>", "<unk>"]
        bpe.train_from_iterator(texts, vocab_size=600, special_tokens=special, show_progress=False)
        bpe.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0))
        tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=bpe._tokenizer)
        config = transformers.RobertaConfig(vocab_size=len(tokenizer), **shape)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def backbones(sample, subjects, tmp_path_factory):
    texts = [f"{document.title} {document.text}" for document in sample + subjects]
    return {
        kind: save_tiny_backbone(kind, texts, tmp_path_factory.mktemp(kind))
        for kind in ("wordpiece", "byte-level")
    }


@pytest.fixture(scope="session")
def indexed(subjects):
    """The subjects' documents, whose keyphrases are the things that they name, and no places."""
    things = [thing for names in SUBJECTS.values() for thing in names.split(",")]
    return [
        replace(d, keyphrases=[*(thing for thing in things if f" {thing}" in d.text), "local news"])
        for d in subjects
    ]


@pytest.fixture(scope="session")
def catalogued(indexed):
    """With absent phrases that depend on the subject: its term, and one more made from it."""
    terms = cycle(SUBJECTS)
    return [
        replace(d, title="", keyphrases=[*d.keyphrases[:-1], term, f"{term.split()[1]} school"])
        for d, term in zip(indexed, terms, strict=False)
    ]


@pytest.fixture(scope="session")
def small_tagger():
    settings = {"epochs": 30, "max_steps": 120, "batch_size": 8, "learning_rate": 0.005}
    settings["generator"] = {"units": 3, "unit_length": 12, "layers": 1, "encoder_rate": 1}
    settings["generator"]["hide"] = 0  # three units have no room for the present phrases too
    return settings | {"train_embeddings": True, "validations": 1, "precision": "float32"}


@pytest.fixture(scope="session")
def train_small(backbones, small_tagger):
    def train_small(documents, out, *, settings=None, **options):
        start = {} if "init" in options else {"backbone": backbones["wordpiece"]}
        usual = {"baseline": False, "progress": False, "device": "cpu", "only": "tagger"}
        options = usual | start | options
        return kptk.train(documents, out, settings=small_tagger | (settings or {}), **options)

    return train_small


@pytest.fixture(scope="session")
def model_folder(indexed, train_small, tmp_path_factory):
    """Trained on the first 200 of `indexed`. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("supervised") / "model"
    train_small(indexed[:200], folder)
    return folder


@pytest.fixture(scope="session")
def whole_folder(catalogued, train_small, tmp_path_factory):
    """With all three parts, trained on the first 200 of `catalogued`."""
    folder = tmp_path_factory.mktemp("whole") / "model"
    train_small(catalogued[:200], folder, only=None)
    return folder


@pytest.fixture(params=["cpu", "cuda", "mps"])
def device(request):
    try:
        choose_device(request.param)
    except kptk.KptkError:
        pytest.skip(f"no {request.param} device")
    return request.param


@pytest.fixture
def run(capsys):
    """Run the command in this process: (exit status, standard output, standard error)."""

    def run(*args):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return stopped.value.code, *capsys.readouterr()

    return run
