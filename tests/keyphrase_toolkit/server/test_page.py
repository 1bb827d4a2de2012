import pytest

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
    assert opened.locator("#absent li").count() > 0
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


def test_a_refusal_and_a_lost_server_are_explained(opened):
    opened.click("text=Find keyphrases")
    opened.wait_for_selector(".failed:has-text('Paste a text first')")
    opened.evaluate("document.getElementById('text').value = 'a'.repeat(200_000)")
    opened.click("text=Find keyphrases")
    opened.wait_for_selector(".failed:has-text('limit of 200,000 bytes')")
    opened.route("**/extract", lambda route: route.abort())
    opened.click("#example")
    opened.wait_for_selector(".failed:has-text('does not answer')")
