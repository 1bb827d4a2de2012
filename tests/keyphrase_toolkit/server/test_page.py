import csv
import json

import pytest

from keyphrase_toolkit.server.service import Service

pytest_plugins = ["tests.browser"]

AWKWARD = (
    "😀👩‍👩‍👧 𝔘𝔫𝔦 שלום cafe\u0301: the heat pump <img src=x onerror='window.ran=1'> &amp; "
    "</p><script>window.ran=1</script>\n\n🌍 An air-source heat pump warms 𠮷 the   heat pumps."
    " Buy an air-source heat pump."  # a term must recur to be listed beside its part
)
# For each mark: the code points before it, its text, and the phrases that cover it.
MARKS = """field => [...document.querySelectorAll(`#marked-${field} mark`)].map(mark => {
    const before = new Range();
    before.setStart(mark.parentNode, 0);
    before.setEndBefore(mark);
    return [[...before.toString()].length, mark.textContent, mark.dataset.ranks.split(" ")];
})"""


@pytest.fixture
def opened(page, client):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(str(client.base_url))
    yield page
    assert all(url.startswith(str(client.base_url)) for url in asked)


def test_text_stays_text_and_highlights_are_exact(opened):
    sent = {"title": "🔥 <b>Heat pumps</b>", "text": AWKWARD}
    for field, text in sent.items():
        opened.fill(f"#{field}", text)
    with opened.expect_response("**/extract") as answer:
        opened.press("#text", "Control+Enter")
    opened.wait_for_selector("#result")
    present = [phrase for phrase in answer.value.json()["keyphrases"] if phrase["present"]]
    assert {"heat pump", "air-source heat pump"} <= {p["text"].lower().rstrip("s") for p in present}
    for field, text in sent.items():
        assert opened.text_content(f"#marked-{field}") == text
        marked = {
            (int(rank), place)
            for start, piece, ranks in opened.evaluate(MARKS, field)
            for rank in ranks
            for place in range(start, start + len(piece))
        }
        assert marked == {
            (rank, place)
            for rank, phrase in enumerate(present)
            for span in phrase["spans"]
            if span["field"] == field
            for place in range(span["start"], span["end"])
        }
    assert opened.locator("#result :is(img, script, b)").count() == 0


def test_the_example_works_by_keyboard_on_a_narrow_screen(opened):
    opened.set_viewport_size({"width": 320, "height": 600})
    opened.fill("#top_k", "3")
    opened.press("#example", "Enter")
    opened.press("#present button:has-text('battery storage')", "Space")
    assert opened.locator("#present li").count() == 3
    assert set(opened.locator("#absent small").all_text_contents()) == {""}
    assert [t.lower() for t in opened.locator(".chosen").all_inner_texts()] == 3 * [
        "battery storage"
    ]
    opened.fill("#query", "solar power")
    opened.press("#query", "Enter")
    assert "solar" in opened.inner_text("#hits li")
    assert opened.evaluate("document.documentElement.scrollWidth") == 320


def test_steering_reaches_the_server(opened):
    opened.click("#steering summary")
    opened.fill("#stop_phrases", "heat pump, , Battery Storage")
    opened.fill("#min_words", "2")
    opened.click("#example")
    opened.wait_for_selector("#result")
    names = [name.lower() for name in opened.locator("#present bdi").all_inner_texts()]
    assert min(len(name.split()) for name in names) == 2
    assert not {"heat pump", "heat pumps", "battery storage"} & set(names)


IN_WINDOW = "e => (box => box.top >= 0 && box.bottom <= innerHeight)(e.getBoundingClientRect())"
OWN_TEXT = "The caretaker mended the heat pump. The heat pump warms the café."


def find(page):
    page.press("#text", "Control+Enter")
    page.wait_for_selector("#extract .status:has-text('Found')")


def test_failures_are_in_sight_and_in_the_pages_words(opened):
    def fails(message):
        opened.press("#title", "Enter")
        status = opened.wait_for_selector(f"#extract .failed:has-text('{message}')")
        assert status.evaluate(IN_WINDOW)
        assert not any(word in status.inner_text() for word in ("--", "_", "openapi", "kptk"))

    opened.set_viewport_size({"width": 320, "height": 400})
    fails("Paste a text first")
    opened.fill("#text", OWN_TEXT)
    find(opened)
    opened.click("#steering summary")
    opened.fill("#min_words", "3")
    opened.fill("#max_words", "2")
    fails("Lower Min words, or raise Max words.")
    assert "the last try failed" in opened.inner_text("#outdated")
    opened.fill("#seed_words", "a" * 201)
    fails("Seed words: each should have at most 200 characters.")
    opened.evaluate("document.getElementById('text').value = 'a '.repeat(100_000)")
    fails("too long for this server, which takes 200,000 bytes")
    opened.route("**/extract", lambda route: route.abort())
    fails("does not answer")


def test_a_result_is_marked_while_it_is_not_for_the_form(opened):
    opened.fill("#text", OWN_TEXT)
    find(opened)
    for value, is_marked in (("1", True), ("", False), ("2", True)):
        opened.fill("#top_k", value)
        assert ("Out of date" in opened.text_content("#outdated")) == is_marked
    find(opened)
    assert not opened.text_content("#outdated")


@pytest.mark.firefox
def test_the_users_text_outlasts_the_example_and_a_reload(opened):
    opened.fill("#text", OWN_TEXT)
    opened.fill("#top_k", "4")
    opened.reload()
    assert [opened.input_value(field) for field in ("#text", "#top_k")] == [OWN_TEXT, "4"]
    opened.click("#example")
    opened.click("#example")
    opened.wait_for_selector("#result")
    opened.reload()
    opened.fill("#title", "Second thoughts")
    opened.click("#restore")
    assert [opened.input_value(field) for field in ("#title", "#text")] == ["", OWN_TEXT]
    opened.click("#restore")
    assert opened.input_value("#title") == "Second thoughts"


def test_the_language_and_one_list_of_subjects_can_be_chosen(page, serve):
    page.goto(str(serve(Service(preset="fast", vocabulary=["Pompe à chaleur"])).base_url))
    page.fill("#text", "Pompe à chaleur, café")
    page.select_option("#language", label="French")
    page.fill("#subjects", "1")
    page.reload()
    page.wait_for_selector("#language")
    find(page)
    assert page.inner_text("#extract .status") == "Found 1 subject, reading it as French."
    assert page.locator("#terms bdi").all_inner_texts() == ["Pompe à chaleur"]
    assert page.locator("#present").is_hidden()


def test_the_result_can_be_downloaded(page, serve, tmp_path):
    """Playwright does not report the downloads that a script starts in Firefox."""
    terms = {'=1+1, "pumps"': ["heat pump"]}
    page.goto(str(serve(Service(preset="fast", vocabulary=terms)).base_url))
    page.fill("#text", OWN_TEXT)
    find(page)
    answer = json.loads(page.text_content("#received"))
    phrases = [phrase["text"] for phrase in answer["keyphrases"]]
    assert {*terms, "café"} <= set(phrases)

    def downloaded(name):
        with page.expect_download() as started:
            page.click(f"text=Download {name}")
        started.value.save_as(path := tmp_path / started.value.suggested_filename)
        return path.read_text("utf-8-sig")

    assert downloaded("list").splitlines() == phrases
    assert json.loads(downloaded("JSON")) == answer
    rows = {row["phrase"]: row for row in csv.DictReader(downloaded("CSV").splitlines())}
    assert list(rows) == [f"'{text}" if text in terms else text for text in phrases]
    assert (rows["café"]["kind"], rows["café"]["occurrences"]) == ("present", "1")


@pytest.mark.firefox
def test_the_list_can_be_copied(opened):
    opened.fill("#text", OWN_TEXT)
    find(opened)
    opened.click("#copy")
    opened.press("#text", "Control+a")
    opened.press("#text", "Control+v")
    assert (
        opened.input_value("#text").splitlines() == opened.locator("#result bdi").all_inner_texts()
    )


@pytest.mark.firefox
def test_it_is_accessible_when_wide_and_on_a_dark_phone(opened, check_accessibility):
    opened.click("#steering summary")
    opened.fill("#text", OWN_TEXT)
    opened.click("#example")
    opened.click("#present button")
    opened.click("#result summary")
    opened.fill("#query", "xqzt blorf")
    opened.press("#query", "Enter")
    opened.wait_for_selector("#search .status:has-text('Nothing in the bank is close')")
    assert opened.locator("#hits li").count() == 0
    check_accessibility()
    opened.set_viewport_size({"width": 320, "height": 640})
    opened.emulate_media(color_scheme="dark")
    opened.fill("#seed_words", "a" * 201)
    opened.press("#title", "Enter")
    opened.wait_for_selector(".failed")
    check_accessibility()
