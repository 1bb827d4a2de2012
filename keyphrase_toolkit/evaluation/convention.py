"""The choices by which papers' scores differ for the same predictions."""

from dataclasses import dataclass, replace

from keyphrase_toolkit.core.settings import check_choice

AVERAGES = ("documents", "means")
MATCHES = ("stems", "concept")


@dataclass(frozen=True)
class Convention:
    name: str
    padded: bool = True
    """Precision at k divides by k, even if the list is shorter."""
    average: str = "documents"
    """F1 is the mean over documents, or the harmonic mean of the means of P and R."""
    skip_empty: bool = True
    """A document with no gold of a kind is left out of that kind's figures; else it scores 0."""
    drop_nested: bool = False
    """A prediction that contains a better-ranked one is dropped."""
    keep_variants: bool = False
    """Repeats are judged by spelling, not stems, and present ones only after the cut-off."""
    match: str = "stems"
    """What two equal phrases share: the frozen scoring key, or their concept."""

    def describe(self) -> str:
        keys = "Porter stems" if self.match == "stems" else "concept"
        choices = [
            "short lists are padded" if self.padded else "short lists are not padded",
            "F1 is a mean over documents"
            if self.average == "documents"
            else "F1 is the harmonic mean of mean P and mean R",
            "a document with no gold of a kind "
            + ("is skipped for it" if self.skip_empty else "scores 0 for it"),
            f"repeats go by {'spelling' if self.keep_variants else keys}",
        ]
        if self.drop_nested:
            choices.append("a phrase that contains a better-ranked one is dropped")
        return f"{self.name} ({'; '.join(choices)})"


CONVENTIONS = {
    convention.name: convention
    for convention in (
        Convention("default"),
        Convention("autokeygen", padded=False, drop_nested=True),
        Convention("divheads", padded=False, average="means", keep_variants=True),
    )
}


def choose_convention(
    name: str,
    padded: bool | None = None,
    average: str | None = None,
    skip_empty: bool | None = None,
    match: str = "stems",
) -> Convention:
    """Return the named convention, with each choice that is not None changed."""
    named = CONVENTIONS[check_choice("convention", name, list(CONVENTIONS))]
    chosen = replace(
        named,
        padded=named.padded if padded is None else padded,
        average=check_choice("average", average or named.average, AVERAGES),
        skip_empty=named.skip_empty if skip_empty is None else skip_empty,
    )
    if chosen != named:
        chosen = replace(chosen, name=f"{named.name}, modified")
    if check_choice("match", match, MATCHES) == "concept":
        return replace(chosen, name=f"{chosen.name}, by concept", match="concept")
    return chosen
