import random
from itertools import combinations

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit import Document

pytest_plugins = ["tests.browser"]
expect = pytest.importorskip("playwright.sync_api").expect

BOXES = "all => all.map(box => box.getBoundingClientRect().toJSON())"
# For each code point of an element's text, the numbers of the phrases that mark it.
MARKED = """holder => [...holder.childNodes].flatMap(
    node => Array.from(node.textContent, point => [point, node.dataset?.mentions ?? ""]))"""


@pytest.fixture(scope="module")
def predictions(sample):
    return {d.id: [*d.keyphrases[1:], "wrong guess"] for d in sample}


@pytest.fixture(scope="module")
def sample_report(sample, predictions, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "sample.html"
    kptk.write_report(predictions, sample, path)
    return path


@pytest.fixture
def visit(page):
    def visit(path):
        page.goto(path.as_uri())
        page.locator(".card").first.wait_for()

    return visit


@pytest.fixture
def show(visit, tmp_path):
    def show(predictions, corpus):
        kptk.write_report(predictions, corpus, tmp_path / "report.html")
        visit(tmp_path / "report.html")

    return show


def random_term(draw, number, document):
    """A vocabulary's term, since its spans are believed whatever they cover."""
    spans = []
    for field in ("title", "text"):
        start, end = sorted(draw.sample(range(len(getattr(document, field)) + 1), 2))
        spans.append({"field": field, "start": start, "end": end})
    return {"text": f"term {number}", "term_id": f"T{number}", "spans": spans}


def test_marks_are_exact_on_any_text(page, show):
    draw, points = random.Random(0), "A🌊𠮷\u0301\u200d שب中<&\r\n\0\ufeff"
    texts = ("".join(draw.choices(points, k=30)) for _ in range(40))
    documents = [Document(text, title=next(texts)) for text in texts]
    terms = [[random_term(draw, number, d) for number in range(4)] for d in documents]
    show(terms, documents)
    for field, selector in (("title", ".card h3"), ("text", ".card .text")):
        shown = page.locator(selector).evaluate_all(f"all => all.map({MARKED})")
        for document, expected, marked in zip(documents, terms, shown, strict=True):
            spans = [next(s for s in term["spans"] if s["field"] == field) for term in expected]
            assert [(point, set(numbers.split())) for point, numbers in marked] == [
                (point, {str(n) for n, s in enumerate(spans) if s["start"] <= place < s["end"]})
                for place, point in enumerate(getattr(document, field))
            ]
    expect(page.locator(".chip code").first).to_have_text("T0")


def test_markup_stays_text_and_nothing_is_fetched(page, show):
    markup = "</script><!-- <img src=x.png> <b>{{ 1 }}</b> &amp; \"'#&kind=hit"
    phrases = [{"text": markup, "source": markup, "term_id": markup}, "__proto__"]
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    show([phrases], [Document(markup, title=markup, id=markup)])
    page.locator(".chip", has_text="<img").click()
    expect(page.locator("#results-heading")).to_have_text(markup)
    for selector in (".id", "h3", ".text", ".chip code"):
        assert page.locator(selector).text_content() == markup
    assert len(requests) == 1
    assert page.locator("img").count() == 0


def test_the_policy_lets_no_other_script_run(page, visit, sample_report, tmp_path):
    added = "<script>document.title = 'ran'</script></body>"
    changed = sample_report.read_text("utf-8").replace("</body>", added)
    (tmp_path / "changed.html").write_text(changed, "utf-8")
    visit(tmp_path / "changed.html")
    assert page.title() == "Keyphrases"


def test_a_phrase_lists_its_documents_and_back_returns(page, visit, sample_report, predictions):
    visit(sample_report)
    key = kptk.phrase_key("public transport")
    holders = [
        name for name, phrases in predictions.items() if key in map(kptk.phrase_key, phrases)
    ]
    for place in ("#ranking", "#map"):
        page.locator(place).get_by_text("public transport", exact=True).click()
        expect(page.locator(".card .id")).to_have_text(holders)
        page.go_back()
        expect(page.locator("#results-count")).to_have_text("72 documents")
    page.locator(".card mark", has_text="weather compensation").click()
    expect(page.locator("#results-heading")).to_have_text("weather compensation")
    page.reload()
    expect(page.locator("mark.chosen")).to_have_text(["weather compensation"])


def test_hits_and_misses(page, visit, sample_report, sample, predictions):
    visit(sample_report)
    evaluation = kptk.evaluate(predictions, sample)
    measures = ("present F1@5", "present F1@10", "absent R@10")
    expect(page.locator("#scores dd")).to_have_text([f"{evaluation[m]:.1f}" for m in measures])
    card, (missed, *hits) = page.locator(".card").first, sample[0].keyphrases
    expect(card.locator(".chip.hit bdi")).to_have_text(hits)
    expect(card.locator(".chip.missed bdi")).to_have_text([missed])
    expect(card.locator(".absent bdi")).to_have_text(["home retrofit", "wrong guess"])
    expect(card.locator("h3 mark.missed")).to_have_text("Air-Source Heat Pumps")
    page.select_option("#ranking-kind", "extra")
    expect(page.locator("#ranking a")).to_have_text(["wrong guess72"])


def test_search(page, show):
    texts = {"a": "🌊 The ﬁne Café opens.", "b": "It opens the cafe\u0301.", "c": "Rye bread."}
    documents = [Document(text, id=name) for name, text in texts.items()]
    show({"a": ["fine café"], "b": [], "c": ["baking"]}, documents)
    assert page.locator("#scores").count() == 0
    for query, ids, found in [
        ("CAFE opens", ["a", "b"], ["Café", "opens", "opens", "cafe\u0301"]),
        ('"the cafe"', ["b"], ["the cafe\u0301"]),
        ("baking", ["c"], []),
        (".*", [], []),
    ]:
        page.fill("#search", query)
        assert page.locator(".card .id").all_text_contents() == ids
        assert page.locator(".found").all_text_contents() == found


def test_pages_and_long_texts_are_drawn_when_asked_for(page, show):
    documents = [Document("🌊 " * 2000 + "tide", id=f"d{number}") for number in range(41)]
    show({document.id: ["tide"] for document in documents}, documents)
    assert (page.locator(".card").count(), page.locator(".card mark").count()) == (20, 0)
    page.get_by_role("link", name="Last").click()
    expect(page.locator(".card .id")).to_have_text(["d40"])
    page.get_by_role("button", name="Show the whole text").click()
    expect(page.locator(".card mark")).to_have_text("tide")


def test_the_keyboard_alone_is_enough(page, visit, sample_report):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    visit(sample_report)
    second = page.locator("#ranking bdi").nth(1).text_content()
    press("/", "Tab", "Tab", "ArrowDown", "Enter")
    expect(page.locator("#results-heading")).to_have_text(second)
    press("Escape")
    expect(page.locator("#map")).to_be_visible()
    press("/", *"boiler", "Enter", "j", "j", "k", "Tab")
    expect(page.locator(".card .chip").first).to_be_focused()
    expect(page.locator("mark.lit")).to_have_text(["coefficient of performance"])


@pytest.mark.parametrize("width", [320, 1280])
def test_it_fits_the_screen_and_no_labels_overlap(page, visit, sample_report, width):
    page.set_viewport_size({"width": width, "height": 700})
    visit(sample_report)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    frame, *boxes = page.locator("#map, #map a").evaluate_all(BOXES)
    assert len(boxes) >= 20
    assert all(box[edge] <= frame[edge] + 1 for box in boxes for edge in ("right", "bottom"))
    for a, b in combinations(boxes, 2):
        edges = (("right", "left"), ("bottom", "top"))
        assert any(a[end] <= b[start] or b[end] <= a[start] for end, start in edges)


def test_it_follows_a_dark_theme(page, visit, sample_report):
    visit(sample_report)
    for scheme, colour in (("light", "rgb(255, 255, 255)"), ("dark", "rgb(27, 32, 41)")):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator(".card").first).to_have_css("background-color", colour)
