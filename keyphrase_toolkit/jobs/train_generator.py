"""Training a bank's generator as one job: its settings, labels, checkpoints and saving."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from keyphrase_toolkit.core.errors import SettingError, StorageError, spelled
from keyphrase_toolkit.core.keyphrase import LabelledDocument
from keyphrase_toolkit.core.options import Folder
from keyphrase_toolkit.core.packages import missing_packages_named
from keyphrase_toolkit.core.settings import check_positive
from keyphrase_toolkit.corpus.predictions import PredictionSource
from keyphrase_toolkit.jobs.silver import labels_by_row
from keyphrase_toolkit.runtime.device import choose_device
from keyphrase_toolkit.runtime.progress import progress_bar
from keyphrase_toolkit.storage.folder import SavedFolder
from keyphrase_toolkit.text.language import check_language, check_same_language
from keyphrase_toolkit.training.checkpoints import Checkpoints
from keyphrase_toolkit.training.settings import SettingsSource
from phrase_bank.bank import BANK_FORMAT, PhraseBank
from phrase_bank.generator.leftovers import discard_run, run_folder
from phrase_bank.generator.settings import PRESET_SETTINGS
from phrase_bank.generator.silver import labelled_batches
from phrase_bank.generator.training import check_size, train_bank_generator
from phrase_bank.section import Section


@missing_packages_named()
def train_generator(
    bank: PhraseBank | Folder,
    *,
    preset: str | None = None,
    language: str | None = None,
    silver: PredictionSource | None = None,
    settings: SettingsSource | None = None,
    seed: int | None = None,
    max_minutes: float | None = None,
    device: str = "auto",
    restart: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Give a bank a generator for a preset, and return what `info` says of it.

    Args:
        bank: A folder, which holds the checkpoints and is saved at the end, or a `PhraseBank`,
            which is changed in memory only.
        preset: The one that will use the generator; by default the bank's.
        language: The one that it is for, in a bank of several; by default the commonest.
        silver: Predictions, as for `evaluate`, to train on in place of `silver_labels`.
        settings, seed, max_minutes, device, restart, progress: As for `train`.

    Example::

        bank = kptk.PhraseBank.build(kptk.read_corpus("archive"))
        print(kptk.train_generator(bank, settings={"max_steps": 2})["valid_loss"])
    """
    opened = _opened(bank)
    preset = _preset_to_train(opened, preset)
    section = _section_in(opened, language)
    code = section.settings.language
    chosen = PRESET_SETTINGS[preset].changed_by(settings)
    chosen = chosen.changed_by(None if seed is None else {"seed": seed})
    if max_minutes is not None:
        check_positive("max_minutes", max_minutes)
    on_device = choose_device(device)
    which = f"the bank has, in {section.language.name}," if opened.held[1:] else "the bank has"
    check_size(section.size, which)
    supplied = None if silver is None else _labels_by_row(opened, section, silver)

    with ExitStack() as stack:
        if isinstance(bank, PhraseBank):
            checkpoints = Checkpoints(Path(stack.enter_context(TemporaryDirectory())))
        else:
            checkpoints = Checkpoints(training_folder(bank, preset, code))
        stack.enter_context(checkpoints.reserved())
        if restart:
            checkpoints.discard()
        generator = train_bank_generator(
            section,
            preset,
            chosen,
            supplied=supplied,
            checkpoints=checkpoints,
            device=on_device,
            max_minutes=None if max_minutes is None else float(max_minutes),
            progress=progress,
        )
        opened = _opened(bank)  # documents may have been added to the folder meanwhile
        _check_still_held(section, opened.sections.get(code), checkpoints.folder)
        opened.sections[code].generators[preset] = generator
        if not isinstance(bank, PhraseBank):
            opened.save(bank)
        checkpoints.discard()
    facts = opened.sections[code].info()["generators"][preset]
    return {"preset": preset, "language": code, **facts}


def silver_labels(
    bank: PhraseBank | Folder,
    *,
    preset: str | None = None,
    device: str = "auto",
    progress: bool = True,
) -> Iterator[LabelledDocument]:
    """Yield the labels that `train_generator` would make, for the bank's documents in order.

    A bank of several languages gives one after another, the commonest first.

    Args:
        bank, preset, device, progress: As for `train_generator`.

    >>> [result] = silver_labels(PhraseBank.build(["We installed a heat pump."]))
    >>> result.present[0].text
    'heat pump'
    """
    opened = _opened(bank)
    preset = _preset_to_train(opened, preset)
    with progress_bar("Labelling", "documents", opened.info()["documents"], show=progress) as bar:
        for section in opened.held:
            for batch in labelled_batches(section, preset, np.arange(section.size), device):
                yield from batch
                bar.update(len(batch))


def training_folder(bank: Folder, preset: str, language: str) -> Path:
    first = SavedFolder(Path(bank), BANK_FORMAT).manifest["settings"]["language"]
    return run_folder(Path(bank), preset, language, first)


def _check_still_held(before: Section, now: Section | None, run: Path) -> None:
    if now is None or not np.isin(before.tables.fingerprints, now.tables.fingerprints).all():
        discard_run(run)
        raise StorageError(
            "documents were removed from the bank while the generator learned from them",
            "Train it again",
        )


def _section_in(bank: PhraseBank, language: str | None) -> Section:
    if language is None:
        return bank.main
    code = check_language(language)
    check_same_language(code, bank.sections, "the bank")
    return bank.sections[code]


def _preset_to_train(bank: PhraseBank, asked: str | None) -> str:
    settings = bank.main.settings.serving(asked)
    if settings.static:
        raise SettingError(
            f"the {settings.preset} preset has no generator",
            f"Use a bank built with {spelled('preset', 'default')}",
        )
    return settings.preset


def _opened(bank: PhraseBank | Folder) -> PhraseBank:
    return bank if isinstance(bank, PhraseBank) else PhraseBank.load(bank)


def _labels_by_row(
    bank: PhraseBank, section: Section, silver: PredictionSource
) -> dict[int, list[str]]:
    """The labels may be those of all the bank's languages, as `silver_labels` gives them."""
    remedy = "Use the bank's ids, as `kptk bank train-generator --export-silver FILE` does"
    ids = (id for each in bank.held for id in each.document_table()["id"].to_pylist())
    first = sum(each.size for each in bank.held[: bank.held.index(section)])
    every = labels_by_row(ids, silver, "bank's", remedy)
    labels = {row - first: every[row] for row in every if 0 <= row - first < section.size}
    remedy = (
        f"Label more of them, or leave out {spelled('silver')} so that the bank labels them all"
    )
    check_size(len(labels), "the silver labels cover", remedy)
    return labels
