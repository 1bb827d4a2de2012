import keyphrase_toolkit as kptk

pytest_plugins = ["tests.browser"]

AWKWARD = kptk.Document(
    "😀 𝔘𝔫𝔦 the heat pump <img src=x onerror='window.ran=1'> warms a greenhouse.\n\n"
    "Every heat pump needs loft insulation, says the installer.",
    title="🔥 <b>Heat pumps</b>",
    id="<i>pump</i>",
)
# The middle of a character of the text, on the screen.
PLACE = """index => {
    const walker = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
    while (index >= walker.nextNode().length) index -= walker.currentNode.length;
    const range = new Range();
    range.setStart(walker.currentNode, index);
    range.setEnd(walker.currentNode, index + 1);
    const box = range.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""


def settled(page, status=None):
    if status:
        page.wait_for_selector(f"#status:has-text('{status}')")
    page.wait_for_selector("main[aria-busy=false]")


def opened(page, url):
    page.goto(url)
    settled(page)
    return page


def phrases(page, kind=""):
    return page.locator(f"#phrases li{kind} bdi").all_text_contents()


def select(page, text):
    """Drag the mouse over a part of the text, whose offsets the browser counts in UTF-16."""
    start = len(AWKWARD.text.partition(text)[0].encode("utf-16-le")) // 2
    page.mouse.move(*page.evaluate(PLACE, start))
    page.mouse.down()
    page.mouse.move(*page.evaluate(PLACE, start + len(text) - 1))
    page.mouse.up()


def test_a_press_outlasts_the_answer_to_the_one_before(page, serve, sample, records):
    keys = opened(page, serve(sample[:1])).keyboard
    held = []
    page.route("**/decide", lambda route: held.append(route), times=1)
    with page.expect_request("**/decide"):
        keys.press("a")
    keys.down("Space")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    settled(page, "Accepted")
    keys.up("Space")
    page.wait_for_selector("#phrases li.accepted + li.accepted")
    assert records()[0]["keyphrases"] == phrases(page)[:2]


def test_a_whole_review_by_keyboard_alone(page, serve, sample, records, labels):
    keys = opened(page, serve(sample[:2])).keyboard
    first, second, third, fourth = phrases(page)[:4]
    for key in ("a", "r", "ArrowDown", "a", "ArrowUp", "ArrowUp", "Tab", "Space", "/"):
        keys.press(key)
    keys.type("dust, saw")  # none of these letters is a command here
    keys.press("Enter")
    settled(page, "Added")
    [record] = records()
    assert record["keyphrases"] == [first, fourth, "dust, saw"]
    assert (record["rejected"], record["partial"]) == ([second, third], True)

    for key in ("Escape", "u"):
        keys.press(key)
    settled(page, "Undone")
    assert phrases(page, ".accepted") == records()[0]["keyphrases"] == [first, fourth]
    keys.press("d")
    settled(page, "Saved as done")
    assert page.inner_text("#acceptance b") == "40%"
    assert page.text_content("#text") != record["text"]
    keys.press("s")
    page.wait_for_selector("#finished")
    settled(page)
    keys.press("m")
    page.wait_for_selector("#saved:has-text('Saved, from 1 document')")
    assert kptk.SupervisedExtractor(labels.with_name("model")).preset == "fast"
    keys.press("u")
    page.wait_for_selector("#document")
    assert [record["partial"] for record in records()] == [False]


def test_text_stays_text_and_is_added_by_selecting_it(page, serve, records):
    opened(page, serve([AWKWARD]))
    assert [page.text_content(f"#{name}") for name in ("title", "text")] == [
        AWKWARD.title,
        AWKWARD.text,
    ]
    assert [t.lower() for t in page.locator("mark.current").all_text_contents()] == [
        "heat pumps",
        "heat pump",
        "heat pump",
    ]
    select(page, "arms a greenho")
    page.wait_for_function("() => document.getElementById('typed').value == 'warms a greenhouse'")
    page.keyboard.press("Enter")
    settled(page, "Added")
    page.fill("#typed", "<script>window.ran=1</script>")
    page.click("#add button")
    settled(page, "script")
    assert records()[0]["keyphrases"] == ["warms a greenhouse", "<script>window.ran=1</script>"]
    assert "".join(page.locator("mark.accepted").all_text_contents()) == "warms a greenhouse"
    assert page.locator("main :is(img, script, b, i)").count() == 0


def test_two_tabs_and_a_reload_share_the_decisions(page, serve, sample, records):
    url = serve(sample[:2])
    other = opened(opened(page, url).context.new_page(), url)
    first, second = phrases(page)[:2]
    page.get_by_label(f"Accept {first}", exact=True).click()
    settled(page, "Accepted")
    other.get_by_label(f"Reject {second}", exact=True).click()
    settled(other, "Rejected")
    assert phrases(other, ".accepted") == [first]
    page.reload()
    settled(page)
    assert phrases(page, ".rejected") == [second]

    # A tab that is behind finishes its own document, and not the next one unseen.
    for tab in (page, other):
        tab.click("#done")
        settled(tab, "Saved as done")
    assert [(r["keyphrases"], r["rejected"]) for r in records()] == [([first], [second])]
    page.click("summary")
    page.click("#earlier a")
    page.wait_for_selector("#about:has-text('which is done')")
    page.route("**/decide", lambda route: route.abort())
    page.keyboard.press("a")
    page.wait_for_selector("#fault:has-text('this was not saved')")
    assert phrases(page, ".accepted") == [first]


def test_terms_are_completed_on_a_phone(page, serve, records, check_accessibility):
    terms = {"Heat pumps": [], "Glasshouses": ["greenhouse"], "Green roofs": [], "Lofts": []}
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    opened(page, serve([AWKWARD], vocabulary=terms))
    assert page.locator("#done").bounding_box()["y"] < 600
    page.fill("#typed", "gree")
    page.wait_for_selector("#offers li")
    offers = page.locator("#offers li").all_text_contents()
    assert offers == ["Green roofs", "Glasshousesfor greenhouse"]
    check_accessibility()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    settled(page, "Glasshouses")
    page.fill("#typed", "roof")
    page.click("#offers li")
    settled(page, "Green roofs")
    page.fill("#typed", "boilers")
    page.keyboard.press("Enter")
    page.wait_for_selector("#fault:has-text('not in the vocabulary')")
    assert page.input_value("#typed") == "boilers"
    assert [term["term_id"] for term in records()[0]["keyphrases"]] == [
        "Glasshouses",
        "Green roofs",
    ]
