"""Each case gives a text and the words that are left of it. Every name in them is made up."""

import pytest

from keyphrase_toolkit.text.words import split_words


def left_of(text):
    return " ".join(word.form for word in split_words(text) if any(map(str.isalpha, word.form)))


def check_whole(text):
    """Every letter of the text is in a word."""
    assert "".join(filter(str.isalpha, left_of(text))) == "".join(filter(str.isalpha, text))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (
            r"Let $f(x) = \log x$ be the \emph{soil loss}~\cite[p.~3]{ash04}.",
            "Let be the soil loss",
        ),
        (r"Rain $$r = a_i$$ and \[ y = mx \] or \(z\) falls.", "Rain and or falls"),
        ("Tides \\begin{align*}\nh &= a \\cos t\n\\end{align*} rise.", "Tides rise"),
        (r"See Fig.~\ref{fig:weir}, \href{run:a.pdf}{the weir}.", "See Fig the weir"),
        (r"\begin{tabular}{lcr} Clay & Silt \end{tabular}", "Clay Silt"),
        ("\\section{Peat} % redo this\nIt holds 5\\% sand.\n", "Peat It holds sand"),
        (r"\section{Peat} Few (a few %) hold sand.", "Peat Few a few hold sand"),
        (
            "We \\emph{halve} costs, by 50% or so.\nThat is all.",
            "We halve costs by or so That is all",
        ),
        (r"\newcommand{\vect}[1]{\mathbf{#1} bold} Wind", "Wind"),
        (
            "\\documentclass[a4paper]{article}\n\\usepackage{amsmath}\n\\geometry{margin=1in}\n"
            "\\title{Salt marshes}\n\\author{A. Ash}\n\\begin{document}\nThey flood.\n"
            "\\begin{thebibliography}{9}\n\\bibitem{a} Elm, Dunes.\n\\end{thebibliography}\n"
            "\\end{document}",
            "Salt marshes They flood",
        ),
    ],
)
def test_latex(text, left):
    assert left_of(text) == left


@pytest.mark.parametrize(
    "mark",
    [
        " [12]",
        " [3, 5–7]",
        " [AE04, Oak+11]",
        " [@ash2004]",
        "[^note]",
        " (Ash et al., 2020)",
        " (Ash & Elm 2004a, p. 12)",
        " (e.g., Ash, Elm, and van Oak, 1999; O’Birch 2001, Elm 2003)",
        " (Ash, 2004)",
        " (Ash and\r\nElm,\r\n2004)",
        " [Ash and Elm 2004]",
        r"~\citep{ash04,elm11}",
        "¹²",
        "¹,³⁻⁵",
        "<sup>1,2</sup>",
        "$^{4}$",
        "12,13",
    ],
)
def test_a_cited_sentence_reads_as_a_plain_one(mark):
    forms = [word.form for word in split_words(f"Dams trap river sediment{mark}. It piles up.")]
    assert " ".join(forms) == "Dams trap river sediment . It piles up ."
    assert left_of(f"River sediment{mark} piles up.") == "River sediment piles up"


def test_authors_in_a_sentence():
    assert left_of("As van Ash et al. (2004) found, it silts.") == "As found it silts"


def test_a_lone_number_is_a_citation_only_among_others():
    assert left_of("It needs python3 and good soils4.") == "It needs python3 and good soils4"
    cited = "Roots1,2 bind soils3 and dunes.4 With python3, or python3."
    assert left_of(cited) == "Roots bind soils and dunes With python3 or python3"


LISTS = [
    "[1] A. Ash and B. Elm. Dune\ngrasses. In Proc. Coasts, pages 1-9, 2004.\n"
    "[2] Harbour Office. Tide tables. www.example.org\n[3] C. Oak. Mud. Coast Press, 1999.",
    "Ash, A., & Elm, B. (2004). Why dunes are moving. Coastal Notes, 3(2), 1-9.\n\n"
    "Oak, C. (1999). Mud and sand. Coast Press.",
    "1. Ash AB, Elm C. Dune grasses. Coast Notes. 2004;3:1-9.\n2. Oak C. Mud. Coast. 1999;1:4.",
]
APPENDIX = "The gauge was read each day in 2004, and we found that it was drifting."


@pytest.mark.parametrize("entries", LISTS)
@pytest.mark.parametrize(
    "heading", ["References", "7. REFERENCES", "## Bibliography", "<h2>Works cited</h2>"]
)
def test_a_reference_list_goes_and_what_follows_it_stays(heading, entries):
    text = f"Dunes move.\n\n{heading}\n{entries}"
    assert left_of(text) == "Dunes move"
    assert left_of(f"{text}\n\nGauges\n{APPENDIX}") == left_of(f"Dunes move Gauges {APPENDIX}")


@pytest.mark.parametrize("entries", LISTS)
def test_a_reference_list_with_no_line_ends(entries):
    text = " ".join(f"Dunes move. 7. REFERENCES {entries}".split())
    assert left_of(text) == "Dunes move"
    assert left_of(f"{text} Appendix A {APPENDIX}") == left_of(f"Dunes move Appendix A {APPENDIX}")


@pytest.mark.parametrize(
    "notice",
    [
        "© 2019 Example Press Ltd. All rights reserved.",
        "(C) 2002 Example Science B.V. All rights reserved",
        "Copyright © 2019 Ash & Sons, Ltd.",
        "Copyright 2011 ACM.",
        "© 2021, The Author(s), under exclusive licence to Example Media, part of Example Group.",
        "© The Authors. This is an open access article under the CC BY license.",
    ],
)
def test_copyright_lines(notice):
    assert left_of(f"Kelp grows fast. {notice}") == "Kelp grows fast"


def test_a_notice_before_an_abstract_takes_none_of_it():
    assert left_of("© 2016 Example Ltd Kelp Forests grow fast.") == "Kelp Forests grow fast"
    assert left_of("© 2016 Kelp grows fast.") == "Kelp grows fast"


def test_standard_headings_in_running_text():
    text = "BACKGROUND: Kelp grows. 2. METHODS Divers cut it. RESULTS OF DIVES"
    assert left_of(text) == "Kelp grows Divers cut it RESULTS OF DIVES"


PYTHON = """Traceback (most recent call last):
  File "/srv/shop/cart.py", line 12, in <module>
    total = add_up(basket)
            ^^^^^^^^^^^^^^
  File "prices.py", line 3, in add_up
    return rates[code]
shop.errors.RateError: unknown currency"""
JAVA = """Exception in thread "main" org.shop.RateError: unknown currency
\tat org.shop.Cart.addUp(Cart.java:12) ~[shop-1.2.jar:1.2]
\tat java.base/java.lang.Thread.run(Native Method)
\t... 12 more"""
SCRIPT = """RateError: unknown currency
    at Cart.addUp [as total] (/srv/shop/cart.js:12:5)
    at Array.map (<anonymous>)
    at async node:internal/main:17:47"""
DOT_NET = """Unhandled exception. Shop.Prices.RateError: unknown currency
   at Shop.Cart.AddUp(List`1 basket, Int32 count) in C:\\My Shop\\Cart.cs:line 12
   --- End of inner exception stack trace ---
   at System.Threading.Tasks.Task.Wait()"""


@pytest.mark.parametrize("trace", [PYTHON, JAVA, SCRIPT, DOT_NET])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", " "])
def test_a_trace_leaves_its_exception_and_message(trace, line_end):
    trace = trace.replace("\n", line_end)
    assert left_of(trace) == "RateError unknown currency"
    around = f"Checkout fails:{line_end}{trace}{line_end}Since Monday."
    assert left_of(around) == "Checkout fails RateError unknown currency Since Monday"


def test_fenced_source_goes_but_output_stays():
    assert left_of("Run:\n```python\nimport tides\n```\nIt hangs.") == "Run It hangs"
    assert left_of("Run:\n```\ndisk full\n```\n") == "Run disk full"
    assert left_of("Run:\n```sh\nerror: disk full\n```\n") == "Run error disk full"


def test_front_matter_leaves_what_describes_the_text():
    text = "---\nlayout: post\ntitle: Kelp farms\ntags:\n  - seaweed\ndraft: false\n---\nRopes."
    assert left_of(text) == "Kelp farms seaweed Ropes"


REPLY, LEFT = "The label printer jams.", "The label printer jams"
WROTE = "On Mon, 3 Mar 2025 at 09:14, Pat Example <pat@example.org>\nwrote:"
HEADER = "From: Pat Example\nSent: Monday, 3 March 2025\nTo: Help Desk\nSubject: RE: Toner"


@pytest.mark.parametrize(
    "rest",
    [
        "Best regards,\nPat Example\nHead of Stores | Example Ltd\n12 Mill Lane\nTel: 555-0100",
        "Thanks,\n\npat",
        "Thanks, Pat",
        "-- \nPat Example, stores and deliveries",
        "Mit freundlichen Grüßen\nPat Example",
        "Sent from my iPhone",
        "This e-mail is confidential. If you are not the intended\nrecipient, delete it.",
        "> Is the toner new?\n>> It came today.",
        f"Cheers\nPat\n\n{WROTE}\n\n> Is the toner new?\n>\n> Regards,\n> Sam",
        f"{WROTE}\nIs the toner new?",
        f"-----Original Message-----\n{HEADER}\n\nIs the toner new?",
        f"________________\n{HEADER}\n\nIs the toner new?",
    ],
)
def test_a_ticket_leaves_its_own_message(rest):
    text = f"Hi Sam,\n\n{REPLY}\n\n{rest}"
    assert left_of(text) == left_of(text.replace("\n", "\r\n")) == LEFT
    as_html = text.replace("<", "&lt;").replace(">", "&gt;").replace("\n", "<br>")
    assert left_of(f"<div>{as_html}</div>") == LEFT


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"{WROTE}\n> Is the toner new?\n\n{REPLY}", LEFT),
        (f"> Which one?\n{REPLY}\n> Since when?\nSince May.", f"{LEFT} Since May"),
        (f"{WROTE}\n> {REPLY}", LEFT),
        (f"Merci, ça marche.\n> {REPLY}", f"Merci ça marche {LEFT}"),
        (f"Any update?\n\nThanks,\nSam\n\n{WROTE}\n> {REPLY}", f"Any update {LEFT}"),
        (f"-----Original Message-----\n{HEADER}\n\n{REPLY}", f"Toner {LEFT}"),
        (f"{HEADER}\n\n{REPLY}", f"Toner {LEFT}"),
        (
            f"My stock answers are below.\n\n{HEADER}\n\n{REPLY}",
            f"My stock answers are below Toner {LEFT}",
        ),
        (
            f"From the shop floor:\n----- Forwarded message -----\n{HEADER}\n\n{REPLY}",
            f"From the shop floor Toner {LEFT}",
        ),
        (f"Regards,\nPat Example\n\nPS: {REPLY}", f"PS {LEFT}"),
        (f"Thanks,\nPat\n{REPLY}", LEFT),
        (f"Thanks!\n{REPLY}", LEFT),
        (f"{REPLY}\nThanks,\nPat\n\n09:14:02 spooler stalled", f"{LEFT} spooler stalled"),
        ("Regards,\nPat Example", "Regards Pat Example"),
        ("\tat org.shop.Cart.run(Cart.java:12)", "at org.shop Cart.run Cart.java"),
    ],
)
def test_what_a_ticket_is_about_is_never_lost(text, left):
    assert left_of(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 or $10, and US$20 in May. Set $HOME:$PATH, then $a = $b.",
        "References to A. Ash (2004) and B. Elm (2005) abound.",
        "References [1] and [2] date from 2004 and 2005, says A. Ash.",
        "See the References. A. Ash wrote in 2004, and B. Elm in 2005.",
        "References\nThey are what we pass in C++, as it has been since 1985.",
        "It runs (Windows 2000) and was sold (March, 2004) in town (Paris and Rome).",
        "Copyright law changed. Copyright 2005 was a conference on Acme© Tools.",
        "Cases: (a) 2001 data, (b) 2002 data, (c) 2003 data.",
        "On 3 May 1850 the keeper wrote:\nThe lamp failed.",
        "# Tides\n\nA pilot said:\n\n> Mind the sandbar.\n",
        "From: Dover\nTo: Calais\nDate: Monday\nThe ferry was late.",
        "It is the\nbest\nchoice of ferry.",
        "Results\n--\nThe ferry was late on most days.",
        "We met at Dover (Kent) and an Exception was made at 10:30:15.",
        "Hello World, the first program, prints text.",
        "Dose in mg/kg and/or ml, for input / output.",
    ],
)
def test_lookalikes_are_kept(text):
    check_whole(text)
