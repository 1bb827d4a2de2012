import csv
import io
import random
from itertools import combinations
from xml.etree import ElementTree

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit import Document

pytest_plugins = ["tests.browser"]
expect = pytest.importorskip("playwright.sync_api").expect

BOXES = "all => all.map(box => box.getBoundingClientRect().toJSON())"
# For each code point of an element's text, the numbers of the phrases that mark it.
MARKED = """holder => [...holder.childNodes].flatMap(
    node => Array.from(node.textContent, point => [point, node.dataset?.mentions ?? ""]))"""
FOCUS_IS_IN_VIEW = """() => {
    const { top, bottom } = document.activeElement.getBoundingClientRect();
    return document.activeElement !== document.body && top < innerHeight && bottom > 50;
}"""
# The least contrast of a figure's text with the shapes of the map that may lie under it.
LEAST_CONTRAST = """() => {
    const luminance = (part) => getComputedStyle(part).fill.match(/[\\d.]+/g).map(v => v / 255)
        .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
        .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
    const island = document.querySelector("#map .phrase").closest("svg > g");
    const parts = ["text", ".island", ".phrase rect"];
    const [text, ...grounds] = parts.map(part => island.querySelector(part));
    return Math.min(...Array.from({ length: 72 }, (_, step) => {
        island.style.setProperty("--hue", 5 * step);
        const ratios = grounds.map(ground => luminance(text) / luminance(ground));
        return Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio)));
    }));
}"""
NORTH = '=North <b>&"\x01'


@pytest.fixture(scope="module")
def predictions(sample):
    return {d.id: [*d.keyphrases[1:], "wrong guess"] for d in sample}


@pytest.fixture(scope="module")
def sample_report(sample, predictions, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "sample.html"
    kptk.write_report(predictions, sample, path)
    return path


@pytest.fixture(scope="module")
def planted(indexed):
    """Tidal turbines rise over six years, only one group has ferries, and no text has the guess."""
    rows = []
    for number, document in enumerate(indexed):
        year, group = 2018 + number // 40, (NORTH, "South", "West")[number % 3]
        added = ["tidal turbine"] * (number % 10 < year - 2018)
        added += ["night ferry"] * (number % 6 == 0)
        text = " ".join([document.text, *(f"We saw a {phrase}." for phrase in added)])
        phrases = [*added, *document.keyphrases[:2], *["wild guess"] * (number % 4 == 1)]
        rows.append({"id": document.id, "text": text, "year": year, "side": group})
        rows[-1] |= {"keyphrases": document.keyphrases[number % 4 :], "predicted": phrases}
    return {row["id"]: row.pop("predicted") for row in rows}, rows


@pytest.fixture(scope="module")
def planted_report(planted, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "planted.html"
    kptk.write_report(*planted, path, by="side", over="year", themes=4)
    return path


def saved(page, button):
    with page.expect_download() as download:
        page.click(f"#{button}")
    return download.value.path().read_bytes().decode("utf-8-sig")


def saved_rows(page, table):
    return list(csv.DictReader(io.StringIO(saved(page, f"{table}-csv"))))


def open_view(page, name):
    page.locator("#views").get_by_text(name).click()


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
    page.check("#count-absent")
    page.locator("#ranking").get_by_text("public transport", exact=True).click()
    assert sorted(page.locator(".card .id").all_text_contents()) == sorted(holders)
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
    expect(page.locator("#ranking text")).to_have_text(["wrong guess", "72"])


@pytest.mark.firefox
def test_search(page, show):
    texts = {
        "a": "🌊 The ﬁne Café opens. C++ isn’t waiting to raise it.",
        "b": "It opens the\n cafe\u0301, by drip irri-\ngation. AI-led Straße.",
        "c": "Rye bread. The. Cafe",
        "d": "我们用AI研究神经\n网络。",
    }
    documents = [Document(text, id=name) for name, text in texts.items()]
    show({"a": ["fine café", "AI safety"], "b": [], "c": ["baking"], "d": []}, documents)
    assert page.locator("#scores").count() == 0
    for query, ids, found in [
        ("CAFE opens", "ab", ["Café", "opens", "opens", "cafe\u0301"]),
        ('"the cafe"', "b", ["the\n cafe\u0301"]),
        ("isn't c++", "a", ["C++", "isn’t"]),
        ("irrigation strasse", "b", ["irri-\ngation", "Straße"]),
        ("“ai led”", "b", ["AI-led"]),
        ("经网", "d", ["经\n网"]),
        ("brea* *ye", "c", ["Rye", "bread"]),
        (".*", "", []),
        ("(", "", []),
        ('"AI"', "bda", ["AI", "AI"]),
    ]:
        page.fill("#search", query)
        assert page.locator(".card .id").all_text_contents() == list(ids), query
        assert page.locator(".text .found").all_text_contents() == found
    expect(page.locator(".reason")).to_contain_text("the absent phrase “AI safety”")
    expect(page.locator(".absent .found")).to_have_text("AI")
    expect(page.locator("#results-count")).to_contain_text("1 matching only outside the text")
    page.fill("#search", "wait")
    expect(page.locator("#results-count")).to_have_text("0 documents")
    page.click("#wider a")
    expect(page.locator(".found")).to_have_text("waiting")


def test_pages_and_long_texts_are_drawn_when_asked_for(page, show):
    documents = [Document("🌊 " * 2000 + "tide", id=f"d{number}") for number in range(41)]
    show({document.id: ["tide"] for document in documents}, documents)
    assert (page.locator(".card").count(), page.locator(".card mark").count()) == (20, 0)
    page.get_by_role("link", name="Last").click()
    expect(page.locator(".card .id")).to_have_text(["d40"])
    page.get_by_role("button", name="Show the whole text").click()
    expect(page.locator(".card mark")).to_have_text("tide")
    page.fill("#search", "d7 tide")
    expect(page.locator(".excerpt")).to_have_text("… " + "🌊 " * 23 + "tide")
    expect(page.locator(".card > div:first-child .found")).to_have_text(["d7", "tide"])


def test_the_keyboard_alone_is_enough(page, visit, sample_report):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    visit(sample_report)
    second = page.locator("#ranking a").nth(1).locator("text").first.text_content()
    page.focus("#count-absent")
    press("Tab", "ArrowDown", "Enter")
    expect(page.locator("#results-heading")).to_have_text(second)
    press("Escape")
    expect(page.locator("#ranking a").nth(1)).to_be_focused()
    press("/", *"boiler", "Enter", "j", "j", "k", "Tab")
    expect(page.locator(".card .chip").first).to_be_focused()
    expect(page.locator("mark.lit")).to_have_text(["coefficient of performance"])


@pytest.mark.firefox
def test_the_reader_keeps_the_place(page, visit, planted_report):
    visit(planted_report)
    page.locator(".card").last.focus()
    page.keyboard.press("j")
    expect(page.locator(".card:focus .id")).to_have_text("d20")
    page.keyboard.press("k")
    expect(page.locator(".card:focus .id")).to_have_text("d19")
    chip = page.locator(".card").nth(12).locator(".chip").first
    chip.scroll_into_view_if_needed()
    place = chip.bounding_box()
    for leave in (lambda: page.evaluate("history.back()"), lambda: page.keyboard.press("Escape")):
        chip.click()
        expect(page.locator("#back")).to_be_visible()
        leave()
        expect(chip).to_be_focused()
        assert chip.bounding_box() == pytest.approx(place, abs=1)
    page.keyboard.press("Escape")
    assert page.evaluate(FOCUS_IS_IN_VIEW)


def test_absent_phrases_count_only_by_the_switch(page, visit, planted_report, planted):
    visit(planted_report)
    guess = page.locator("#overview a", has_text="wild guess")
    expect(guess).to_have_count(0)
    page.check("#count-absent")
    expect(guess.locator("text")).to_have_text(["wild guess", "0 + 60 absent", "wild guess"])
    expect(page.locator("#map .mostly-absent text")).to_have_text("wild guess")
    columns = "documents", "as_keyphrase", "only_suggested"
    shown = {row["phrase"]: [int(row[c]) for c in columns] for row in saved_rows(page, "ranking")}
    for row in kptk.phrases(*planted):
        assert shown[row["phrase"]] == [row[column] for column in columns]


def test_a_text_that_only_holds_a_phrase_is_listed(page, show):
    show([["heat pump"], []], ["A heat pump hums.", "Rye. " * 700 + "Two Heat-Pumps cost less."])
    page.click("#ranking a")
    expect(page.locator("#results-count")).to_have_text("1 document")
    page.get_by_role("link", name="In the text").click()
    expect(page.locator("mark.chosen")).to_have_text(["heat pump", "Heat-Pumps"])


def test_the_worst_documents_can_be_found(page, visit, planted_report, planted):
    predicted, corpus = planted
    visit(planted_report)
    page.select_option("#order", "worst")
    rows = saved_rows(page, "documents")
    scores = [float(row["F1"]) for row in rows if row["F1"]]
    assert scores == sorted(scores)
    assert scores[0] == 0 < scores[-1]
    assert sum(scores) / len(scores) == pytest.approx(kptk.evaluate(*planted)["all F1@M"], abs=0.1)
    page.get_by_role("link", name="No hits").click()
    assert [row["id"] for row in saved_rows(page, "documents")] == [
        row["id"]
        for row in corpus
        if row["keyphrases"] and set(row["keyphrases"]).isdisjoint(predicted[row["id"]])
    ]


def test_themes_trends_and_groups_lead_to_their_documents(page, visit, planted_report, planted):
    def follow(link, heading, count):
        link.click()
        expect(page.locator("#results-heading")).to_have_text(heading)
        expect(page.locator("#results-count")).to_have_text(f"{count} documents")
        page.keyboard.press("Escape")

    visit(planted_report)
    name = kptk.themes(*planted, themes=4)[0]["name"]
    follow(page.locator("#map .theme").first, f"Theme: {name}", 60)
    open_view(page, "Themes")
    expect(page.locator("#themes h3 a").first).to_have_attribute("href", "#theme=1")
    open_view(page, "Trends")
    expect(page.locator("#rising .name")).to_have_text(["tidal turbine"])
    expect(page.locator("#falling")).to_contain_text("No phrase falls")
    follow(page.locator("#rising a").last, "tidal turbine · 2023", 20)
    open_view(page, "Groups")
    bar = page.locator("#differences a", has_text="night ferry")
    expect(bar).to_contain_text("50% vs 0%")
    follow(bar, f"night ferry · {NORTH}", 40)


def test_figures_and_tables_are_saved_with_text_as_text(page, visit, planted_report, planted):
    visit(planted_report)
    page.emulate_media(color_scheme="dark")
    open_view(page, "Groups")
    figure = ElementTree.fromstring(saved(page, "differences-svg"))
    tags = {part.tag.removeprefix("{http://www.w3.org/2000/svg}") for part in figure.iter()}
    assert tags == {"svg", "title", "g", "rect", "text"}
    fills = {part.text: part.get("fill") for part in figure.iterfind(".//{*}text")}
    assert fills["night ferry"] == fills["What sets each group apart"] == "rgb(27, 34, 48)"
    assert NORTH.replace("\x01", "\ufffd") in fills
    [row] = saved_rows(page, "differences")
    expected = kptk.phrases(*planted, by="side")[0]
    assert list(row) == list(expected)
    assert (row["group"], float(row["q_value"])) == (f"'{NORTH}", expected["q_value"])
    page.goto(f"{planted_report.as_uri()}#search=tidal")
    shares = [(row["year"], row["share"]) for row in saved_rows(page, "over-time")]
    assert shares == [(f"{2018 + step}", f"{step / 10:g}") for step in range(6)]


@pytest.mark.parametrize(
    ("width", "scheme", "views"),
    [(320, "dark", ["Themes", "Trends", "Groups"]), (1280, "light", [])],
)
def test_it_is_accessible(page, visit, planted_report, check_accessibility, width, scheme, views):
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=scheme)
    visit(planted_report)
    paper = {"light": "rgb(255, 255, 255)", "dark": "rgb(27, 32, 41)"}[scheme]
    expect(page.locator(".card").first).to_have_css("background-color", paper)
    frame, *boxes = page.locator("#map, #map .island").evaluate_all(BOXES)
    assert len(boxes) == 4
    assert all(box[edge] <= frame[edge] + 1 for box in boxes for edge in ("right", "bottom"))
    for a, b in combinations(boxes, 2):
        edges = (("right", "left"), ("bottom", "top"))
        assert any(a[end] <= b[start] or b[end] <= a[start] for end, start in edges)
    assert page.evaluate(LEAST_CONTRAST) >= 4.5
    for view in views:
        open_view(page, view)
    page.fill("#search", "tidal ferry oven")
    # One check of all the views together takes a fraction of the time of one for each.
    drawn = ", ".join(["#overview", *(f"#{view.lower()}-view" for view in views)])
    page.locator(drawn).evaluate_all("all => all.forEach(view => view.hidden = false)")
    check_accessibility()
