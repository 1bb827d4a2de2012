import pytest
from hypothesis import settings

import keyphrase_toolkit as kptk
from keyphrase_toolkit.cli import main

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


@pytest.fixture
def run(capsys):
    """Run the command in this process: (exit status, standard output, standard error)."""

    def run(*args):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return stopped.value.code, *capsys.readouterr()

    return run
