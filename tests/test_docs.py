import re
from dataclasses import asdict
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.options import OPTIONS
from keyphrase_toolkit.supervised.settings import GENERATOR_PRESETS, TAGGER_PRESETS
from phrase_bank.generator import settings as generator
from recipes import list_commands

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "docs" / "reference"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *MANUAL]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    """Return the file and the anchor of each link inside the project."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def section(page, heading):
    return prose(page).split(f"# {heading}\n")[1].split("\n#")[0]


def garbled_rows(text):
    """Return the rows that do not fit their table: by their width, or as a rule out of place."""
    garbled = []
    for table in re.findall(r"(?:^\|.*\n?)+", text, re.MULTILINE):
        rows = table.splitlines()
        widths = [len(re.findall(r"(?<!\\)\|", row)) for row in rows]
        for number, row in enumerate(rows):
            is_rule = bool(re.fullmatch(r"\|( *:?-+:? *\|)+", row))
            if widths[number] != widths[0] or is_rule != (number == 1):
                garbled.append(row)
    return garbled


def test_the_list_of_commands_is_up_to_date():
    assert (REFERENCE / "commands.md").read_text("utf-8") == list_commands.page() + "\n"


def test_every_public_name_is_in_the_reference():
    reference = (REFERENCE / "python.md").read_text("utf-8")
    assert [name for name in kptk.__all__ if f"`{name}" not in reference] == []


def test_the_table_of_options_has_each_one():
    text = section(ROOT / "docs" / "labelling.md", "Options")
    rows = re.findall(r"^\|(.*?)\|", text, re.MULTILINE)
    assert sorted(re.findall(r"`(\w+)`", " ".join(rows))) == sorted(OPTIONS)


@each_page
def test_links_lead_to_one_place(page):
    for linked, anchor in links(page):
        assert linked.exists()
        if anchor:
            assert anchors(linked).count(anchor) == 1, (linked.name, anchor)


def test_the_readme_links_to_every_page():
    assert set(MANUAL) - {linked for linked, _ in links(ROOT / "README.md")} == set()


def test_the_pages_that_the_code_names_exist():
    folders = ("keyphrase_toolkit", "phrase_bank", "recipes", "benchmarks")
    files = [ROOT / "Makefile", *(f for name in folders for f in (ROOT / name).rglob("*.py"))]
    named = {page for f in files for page in re.findall(r"docs/[\w/-]+\.md", f.read_text("utf-8"))}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


@each_page
def test_every_row_fits_its_table(page):
    assert garbled_rows(prose(page)) == []


@pytest.mark.parametrize(
    ("rest", "garbled"),
    [
        ("|1|`\\|`|\n", []),
        ("|1|2|3|\n", ["|1|2|3|"]),
        ("|1|\n", ["|1|"]),
        ("|1|2|\n|c|d|\n|---|---|\n", ["|---|---|"]),
        ("\n|1|2|\n|3|4|\n", ["|3|4|"]),
    ],
)
def test_a_garbled_table_is_noticed(rest, garbled):
    assert garbled_rows(f"|a|b|\n|---|--:|\n{rest}") == garbled


@each_page
def test_the_marks_of_a_written_table_hold_that_table_alone(page):
    """A benchmark replaces all that stands between its marks."""
    for name, held in re.findall(r"<!-- (\S+) -->\n(.*?)<!-- /\1 -->", prose(page), re.DOTALL):
        assert re.fullmatch(r"(\|.*\n)+", held), name


@pytest.mark.parametrize(
    ("network", "presets"),
    [
        ("a bank's generator", generator.PRESET_SETTINGS),
        ("the tagger", TAGGER_PRESETS),
        ("a model's generator", GENERATOR_PRESETS),
    ],
)
def test_the_settings_are_listed_as_they_are(network, presets):
    text = section(REFERENCE / "methods.md", f"Settings of {network}")
    rows = re.findall(r"^\|`(\w+)`\|(.*?)\|(.*?)\|.*\|$", text, re.MULTILINE)
    for column, preset in enumerate(("default", "paper"), start=1):
        listed = {row[0]: row[column] for row in rows}
        actual = asdict(presets[preset])
        assert listed == {
            name: str(value).lower().removesuffix(".0") for name, value in actual.items()
        }
