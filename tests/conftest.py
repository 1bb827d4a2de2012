import random
import shutil
from itertools import cycle

import pytest
from hypothesis import settings

import keyphrase_toolkit as kptk
from keyphrase_toolkit.cli import main
from keyphrase_toolkit.engine.device import choose_device

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
def untaught_folder(subjects, tmp_path_factory):
    folder = tmp_path_factory.mktemp("untaught") / "bank"
    kptk.PhraseBank.build(subjects).save(folder)
    return folder


@pytest.fixture(scope="session")
def taught_folder(untaught_folder, tmp_path_factory):
    """With a generator for each preset. Copy it before changing it."""
    folder = shutil.copytree(untaught_folder, tmp_path_factory.mktemp("taught") / "bank")
    for preset in ("default", "paper"):
        kptk.train_generator(folder, preset=preset, settings=SMALL_GENERATOR, device="cpu")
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
