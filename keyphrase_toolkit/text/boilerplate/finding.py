"""All the boilerplate of a text."""

from keyphrase_toolkit.text.boilerplate.citations import citations_in
from keyphrase_toolkit.text.boilerplate.code import code_in
from keyphrase_toolkit.text.boilerplate.latex import latex_in
from keyphrase_toolkit.text.boilerplate.mail import courtesies_in
from keyphrase_toolkit.text.boilerplate.publishing import publishing_in
from keyphrase_toolkit.text.boilerplate.references import reference_lists_in
from keyphrase_toolkit.text.rules import Skip

_FINDERS = (latex_in, citations_in, reference_lists_in, publishing_in, code_in, courtesies_in)


def boilerplate_in(text: str) -> list[Skip]:
    """Return the stretches of boilerplate, in no order. They may overlap."""
    return [skip for find in _FINDERS for skip in find(text)]
