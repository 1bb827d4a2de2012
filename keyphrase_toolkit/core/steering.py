"""What a user asks of the lists beyond their length, as plain data."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.vocabulary import Terms, Vocabulary, as_phrases, as_vocabulary


@dataclass(frozen=True, kw_only=True)
class Steering:
    """Its fields are the extractors' arguments, so `**vars(steering)` passes it on."""

    diversity: float = 0.0
    seed_words: tuple[str, ...] = ()
    stop_phrases: tuple[str, ...] = ()
    min_words: int = 1
    max_words: int | None = None
    vocabulary: Vocabulary | None = None
    vocabulary_only: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.diversity, Real) or not 0 <= float(self.diversity) <= 1:
            raise SettingError(f"diversity is {self.diversity!r}", "Use a number from 0 to 1")
        most = self.min_words if self.max_words is None else self.max_words
        for name, words in (("min_words", self.min_words), ("max_words", most)):
            if not isinstance(words, Integral) or words < 1:
                raise SettingError(f"{name} is {words!r}", "Use a whole number, 1 or more")
        if most < self.min_words:
            raise SettingError(
                f"no phrase has at least {self.min_words} words and at most {most}",
                "Lower --min-words, or raise --max-words",
            )
        if self.vocabulary_only and self.vocabulary is None:
            raise SettingError("--vocabulary-only needs a vocabulary", "Give --vocabulary FILE")

    @classmethod
    def of(
        cls,
        *,
        seed_words: Any = (),
        stop_phrases: Any = (),
        vocabulary: Terms | None = None,
        **others: Any,
    ) -> "Steering":
        """From arguments as users give them."""
        return cls(
            seed_words=as_phrases("seed_words", () if seed_words is None else seed_words),
            stop_phrases=as_phrases("stop_phrases", () if stop_phrases is None else stop_phrases),
            vocabulary=None if vocabulary is None else as_vocabulary(vocabulary),
            **others,
        )

    def __bool__(self) -> bool:
        return self != Steering()

    def recipe(self) -> dict[str, Any]:
        """As JSON would give it back, with the vocabulary by its content."""
        return vars(self) | {
            "seed_words": list(self.seed_words),
            "stop_phrases": list(self.stop_phrases),
            "vocabulary": self.vocabulary and self.vocabulary.digest,
        }
