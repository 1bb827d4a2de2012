"""What the analyses find in the corpus of a report."""

from typing import NamedTuple

from keyphrase_toolkit.analysis.counts import Counts, count_concepts
from keyphrase_toolkit.analysis.groups import Groups, read_groups
from keyphrase_toolkit.analysis.labelled import Labelled
from keyphrase_toolkit.analysis.periods import Periods, read_periods
from keyphrase_toolkit.analysis.themes import Themes, find_themes


class Questions(NamedTuple):
    """As `write_report` takes them."""

    by: str | None
    over: str | None
    period: str | None
    date_order: str | None
    themes: int | None

    @property
    def columns(self) -> list[str]:
        return [column for column in (self.by, self.over) if column is not None]


class Findings(NamedTuple):
    questions: Questions
    counts: Counts
    themes: Themes
    groups: Groups | None
    periods: Periods | None


def analyse(labelled: Labelled, questions: Questions, progress: bool) -> Findings:
    by, over, period, date_order, themes = questions
    # The columns are read first, so that a fault in one shows before the slow work.
    groups = None if by is None else read_groups(labelled.cells[by], by)
    periods = None if over is None else read_periods(labelled.cells[over], over, period, date_order)
    counts = count_concepts(labelled, progress, recurring=bool(questions.columns))
    return Findings(questions, counts, find_themes(counts.predicted, themes), groups, periods)
