import re
import sys
from configparser import ConfigParser
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core import packages
from keyphrase_toolkit.core.errors import KptkWarning, ModelError
from keyphrase_toolkit.core.packages import how_to_install, missing_packages_named

FRENCH = "La pompe à chaleur chauffe la vieille école pendant tout l'hiver."


@pytest.fixture
def light(monkeypatch):
    lacking = {"torch", "simplemma", "fastapi", "uvicorn"}
    monkeypatch.setattr(packages, "find_spec", lambda module: module not in lacking)


def test_the_plain_install_is_told_of_an_extra_and_the_light_one_of_packages(request):
    assert how_to_install("docx") == "Run pip install '.[documents]' in kptk's folder"
    assert how_to_install("yaml") == "Run pip install . in kptk's folder"
    request.getfixturevalue("light")
    assert re.match(r"Run pip install 'PyYAML>=\d+' in", how_to_install("yaml"))
    assert re.search("'fastapi>=.*' 'uvicorn>=.*'", how_to_install("fastapi", "uvicorn"))
    assert re.match(r"Use preset='fast', or run pip install \. ", how_to_install("torch"))


def test_every_required_package_is_known_by_its_module():
    (config := ConfigParser()).read(Path(__file__).parents[3] / "setup.cfg", "utf-8")
    listed = re.findall(r"^[\w-]+", config["options"]["install_requires"], re.MULTILINE)
    known = {
        name.lower().replace("_", "-")
        for module, names in packages_distributions().items()
        for name in names
        if packages._package_of(module).lower() == name.lower().replace("_", "-")
    }
    assert {name.lower() for name in listed} - known == set()


def test_a_failed_import_is_named_whatever_error_it_caused():
    def fail(module, error=None):
        cause = ModuleNotFoundError(name=module)
        with missing_packages_named():
            raise (error or cause) from (error and cause)

    for error in (None, ModelError("cannot load it", "Choose another")):
        with pytest.raises(kptk.KptkError, match="needs scikit-learn, which is not installed"):
            fail("sklearn", error)
    with pytest.raises(ModuleNotFoundError):
        fail("a_module_of_the_users")


def test_a_command_says_what_to_install(run, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    (source := tmp_path / "a.txt").write_text("A heat pump.")
    status, _, told = run("extract", source, "--preset", "fast", "--out", tmp_path / "a.xlsx")
    assert (status, "needs xlsxwriter, which is not installed. Run pip" in told) == (1, True)


def test_a_language_with_no_library_does_not_stop_a_run(light):
    with pytest.warns(KptkWarning, match="French needs simplemma.*pip install 'simplemma"):
        results = list(kptk.label(["A heat pump warms the school.", FRENCH], preset="fast"))
    assert [result.language for result in results] == ["en", "en"]
