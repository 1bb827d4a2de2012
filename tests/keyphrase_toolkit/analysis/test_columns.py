from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit.analysis.dates import readings_of
from keyphrase_toolkit.analysis.groups import read_groups
from keyphrase_toolkit.analysis.periods import read_periods
from keyphrase_toolkit.core.errors import CorpusError, KptkWarning


def of_documents(groups):
    return [
        [groups.labels[row] for row in column.nonzero()[0]] for column in groups.members.T.toarray()
    ]


def period_of(cell, period, **options):
    return of_documents(read_periods([cell, date(1801, 1, 1)], "date", period, **options))[0]


@pytest.mark.parametrize(
    "cell",
    [
        *("2021-03-14", "2021/3/14", "2021/03/14/", "20210314", 20210314, "2021-03-14T23:59:01Z"),
        *("14/03/2021", "3/14/2021", "14.3.2021", "14.03.21", "3/14/21 9:05 PM", "14-Mar-21"),
        *("March 14th, 2021", "14 MARS 2021", "14. März 2021", "14 de marzo de 2021", "14MAR2021"),
        *("Sun, 14 Mar 2021 10:00:00 +0100", "Sun Mar 14 10:00:00 CET 2021", "2021 Mar 14"),
        *("14 марта 2021 г.", "2021年3月14日", "２０２１－０３－１４", "'2021-03-14"),
        *(44269, "44269", 44269.75, 1615723200, 1615723200000, datetime(2021, 3, 14, 8)),
        {"date-parts": [[2021, 3, 14]]},
    ],
)
def test_a_day(cell):
    assert period_of(cell, "day") == ["2021-03-14"]


@pytest.mark.parametrize(
    "cell",
    [
        *(2019, 2019.0, "2019.0", " 2019 ", "2,019", "c2019", "[2019?]", "2019/20", "2019–2021"),
        *("Spring 2019", "2019///", "2019-00-00", "FY2019", "2019a", "03/04/2019", "2019年"),
    ],
)
def test_a_year(cell):
    assert period_of(cell, "year") == ["2019"]


@pytest.mark.parametrize(
    "cell", ["2019-08", "8/2019", "Aug-19", "août 2019", "2019 Aug-Sep", 201908]
)
def test_a_month(cell):
    assert period_of(cell, "month") == ["2019-08"]


@pytest.mark.parametrize("cell", ["2019Q3", "Q3 2019", "2019-T3", "2019-09-30"])
def test_a_quarter(cell):
    assert period_of(cell, "quarter") == ["2019-Q3"]


def test_a_weekday_is_no_month():
    assert period_of("mardi 6 avril 2021", "day") == ["2021-04-06"]


@given(st.text("0123456789-/.,: TQmarz²", max_size=16) | st.text(max_size=12))
def test_any_cell_is_read_or_passed_over(cell):
    assert all(1000 <= reading.start.year <= 2100 for reading in readings_of(cell))


@given(st.dates(date(1950, 1, 1), date(2049, 12, 31)), st.sampled_from(["%d %B %Y", "%b %d, %y"]))
def test_a_written_date_is_read_back(day, spelling):
    assert [reading.start for reading in readings_of(day.strftime(spelling))] == [day]


def test_the_column_shows_whether_the_day_comes_first():
    assert read_periods(["03/04/2021", "25/06/2021"], "", "month").labels == ["2021-04", "2021-06"]
    assert read_periods(["03/04/2021", "06/25/2021"], "", "month").labels == ["2021-03", "2021-06"]


@pytest.mark.parametrize("others", [["05/06/2021"], ["25/06/2021", "06/25/2021"]])
def test_an_order_in_doubt_is_asked_for(others):
    with pytest.raises(CorpusError, match="may be 2021-04-03 or 2021-03-04"):
        read_periods(["03/04/2021", *others], "date", "month")


def test_a_short_year_may_come_first():
    with pytest.raises(CorpusError, match="may be 2014-03-21 or 2021-03-14"):
        read_periods(["21-03-14", "22-05-30"], "date")


def test_a_day_of_the_month_is_no_year():
    assert readings_of("March 14") == readings_of("14 March") == []


def test_centuries_go_by_decades():
    assert read_periods(range(1895, 2021), "").labels[:2] == ["1890s", "1900s"]


def test_an_order_that_is_given():
    assert period_of("03/04/21", "day", date_order="MDY") == ["2021-03-04"]
    assert period_of("03/04/21", "day", date_order="ymd") == ["2003-04-21"]


def test_school_years_are_not_months():
    assert read_periods(["2010-11", "2011-12", "2012-13"], "").labels == ["2010", "2011", "2012"]


@pytest.mark.parametrize(
    ("days", "first"),
    [(9, "2021-01-04"), (60, "2021-W01"), (300, "2021-01"), (800, "2021-Q1"), (2000, "2021")],
)
def test_the_period_fits_the_dates(days, first):
    start = date(2021, 1, 4).toordinal()
    assert read_periods([date.fromordinal(start + n) for n in range(days)], "").labels[0] == first


def test_documents_with_no_date_are_left_out_with_a_warning():
    with pytest.warns(KptkWarning, match="no year under 'year': 4, such as 'n"):
        periods = read_periods([2019, None, "n.d.", float("nan"), 9999, 2020, 2020], "year")
    assert (periods.labels, periods.sizes.tolist()) == (["2019", "2020"], [1, 2])


@pytest.mark.parametrize(
    ("cells", "message"),
    [(["Law", "Arts"], "has 'Law'"), ([None, ""], "is empty"), ([2019, 2019], "name 1 year")],
)
def test_a_column_that_gives_no_trend(cells, message):
    with pytest.raises(CorpusError, match=message):
        read_periods(cells, "year")


@pytest.mark.parametrize(
    "both", ["Law; Arts", "law|ARTS", "Law||Arts", "Law, Arts", ["Law", "Arts"], "['Law', 'Arts']"]
)
def test_several_groups_in_a_cell(both):
    groups = read_groups(["Law", "Law", " law\xa0", "Arts", "Arts", both], "faculty")
    assert of_documents(groups) == [["Law"]] * 3 + [["Arts"]] * 2 + [["Law", "Arts"]]


def test_an_accent_is_one_character_however_it_was_saved():
    assert read_groups(["Me\u0301decine", "Zoo"] * 2, "").labels == ["Médecine", "Zoo"]


def test_a_comma_inside_a_name():
    assert read_groups(["Smith, Ann", "Smith, Bo"] * 2, "").labels == ["Smith, Ann", "Smith, Bo"]


def test_numbers_and_flags_are_groups():
    assert read_groups([1, 1.0, "1.0", 0, "0"], "").labels == ["1", "0"]
    assert read_groups([True, "TRUE", False, False], "").labels == ["False", "True"]


def test_blanks_are_no_group_but_a_code_is():
    with pytest.warns(KptkWarning, match="left out.*: 5"):
        groups = read_groups(["Law", "Arts"] * 2 + ["NA", "NA", "", None, float("nan")], "")
    assert groups.labels == ["Arts", "Law"]
    assert read_groups(["EU", "NA"] * 2, "").labels == ["EU", "NA"]


@pytest.mark.parametrize("cells", [["a", "A"], ["a", "b"], [None]])
def test_a_column_with_nothing_to_compare(cells):
    with pytest.raises(CorpusError, match="groups are needed"):
        read_groups(cells, "id")
