import pytest

import keyphrase_toolkit as kptk


@pytest.mark.parametrize("name", kptk.__all__)
def test_every_name_loads(name):
    assert getattr(kptk, name).__name__ == name


def test_other_names_do_not():
    assert not hasattr(kptk, "Embedder")
