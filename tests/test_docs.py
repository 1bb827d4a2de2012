import re
from dataclasses import asdict
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.supervised.generator import settings as one2set
from keyphrase_toolkit.supervised.tagger import settings as tagger
from phrase_bank.generator import settings as generator
from recipes import list_commands

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_list_of_commands_is_up_to_date():
    assert (ROOT / "docs" / "commands.md").read_text("utf-8") == list_commands.page() + "\n"


def test_every_public_name_is_in_the_reference():
    reference = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in kptk.__all__ if f"`{name}" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    ("page", "presets"),
    [
        ("generator.md", generator.PRESET_SETTINGS),
        ("tagger.md", tagger.PRESET_SETTINGS),
        ("absent.md", one2set.PRESET_SETTINGS),
    ],
)
def test_the_settings_are_listed_as_they_are(page, presets):
    text = (ROOT / "docs" / page).read_text("utf-8")
    rows = re.findall(r"^\|`(\w+)`\|(.*?)\|(.*?)\|.*\|$", text, re.MULTILINE)
    for column, preset in enumerate(("default", "paper"), start=1):
        listed = {row[0]: row[column] for row in rows}
        actual = asdict(presets[preset])
        assert listed == {
            name: str(value).lower().removesuffix(".0") for name, value in actual.items()
        }
