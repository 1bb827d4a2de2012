"""Convert a public keyphrase set to kptk's lines of {"id", "title", "text", "keyphrases"}.

    python recipes/convert_data_set.py kp20k_testing.json --out kp20k/test.jsonl.gz
    python recipes/convert_data_set.py test.src test.tgt --out kp20k/test.jsonl.gz
    python recipes/convert_data_set.py Nguyen2007/ --title-line --out nus-full/test.jsonl.gz

One file is JSON Lines, as KP20k and KPTimes come. Two files have a document on each line of the
first and its keyphrases on that line of the second. A folder has a text file and a key file of
the same name for each document, at any depth.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import keyphrase_toolkit as kptk
from keyphrase_toolkit.storage.atomic import replacing_file

TEXT_SUFFIXES = (".txt", ".abstr")
KEY_SUFFIXES = (".key", ".keys", ".kwd", ".uncontr")

_BETWEEN_PHRASES = re.compile(r";|<sep>|<peos>")
_AFTER_TITLE = re.compile(r"<eos>|<sep>")


def from_pair(sources: Path, targets: Path, encoding: str) -> Iterator[dict[str, Any]]:
    with sources.open(encoding=encoding) as texts, targets.open(encoding=encoding) as keys:
        for number, (source, target) in enumerate(zip_longest(texts, keys), start=1):
            if not (source or "").strip() and not (target or "").strip():
                continue
            if source is None or target is None:
                raise kptk.KptkError(
                    f"{sources if source is None else targets} ends before line {number}",
                    "Give two files with a line for each document",
                )
            yield {"id": number, **_source_fields(source), "keyphrases": _target_phrases(target)}


def from_folder(folder: Path, encoding: str, *, title_line: bool) -> Iterator[dict[str, Any]]:
    texts, keys = _by_name(folder, TEXT_SUFFIXES), _by_name(folder, KEY_SUFFIXES)
    if alone := sorted((texts | keys)[name] for name in texts.keys() ^ keys.keys()):
        print(f"warning: left out {len(alone)} unpaired, such as {alone[0]}", file=sys.stderr)
    for name in sorted(texts.keys() & keys.keys()):
        title, text = "", texts[name].read_text(encoding).strip()
        if title_line:  # a line that starts with a tab goes on from the one before
            title, text = [*re.split(r"\n(?!\t)", text, maxsplit=1), ""][:2]
        listed = keys[name].read_text(encoding)
        phrases = listed.split(";") if ";" in listed else listed.replace("\n\t", " ").split("\n")
        yield {"id": name, "title": title, "text": text, "keyphrases": phrases}


def write(documents: Iterable[kptk.Document], out: Path) -> int:
    count = 0
    with replacing_file(out) as stream:
        for document in documents:
            line = {
                "id": document.id,
                "title": _one_line(document.title),
                "text": _one_line(document.text),
                "keyphrases": list(dict.fromkeys(map(_one_line, document.keyphrases))),
            }
            print(json.dumps(line, ensure_ascii=False), file=stream)
            count += bool(document.keyphrases)
        if not count:
            raise kptk.KptkError("found no document with keyphrases", "See --help for the layouts")
    return count


def _source_fields(line: str) -> dict[str, Any]:
    if line.startswith('{"'):  # OpenNMT-kpg keeps JSON in its pairs
        record = json.loads(line)
        fields = {"title": record.get("title"), "text": record.get("abstract", record.get("src"))}
        return fields | ({"id": record["id"]} if "id" in record else {})
    *title, text = _AFTER_TITLE.split(line, maxsplit=1)
    return {"title": "".join(title), "text": text}


def _target_phrases(line: str) -> Any:
    if line.startswith('{"'):
        record = json.loads(line)
        return record.get("keywords", record.get("tgt"))
    return _BETWEEN_PHRASES.split(line)


def _by_name(folder: Path, suffixes: tuple[str, ...]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(folder.rglob("[!.]*")):
        if path.suffix.lower() in suffixes and found.setdefault(path.stem, path) != path:
            raise kptk.KptkError(
                f"{found[path.stem]} and {path} have the same name", "Convert one split at a time"
            )
    return found


def _one_line(text: str) -> str:
    return " ".join(text.split())


def main(args: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path)
    parser.add_argument("targets", nargs="?", type=Path, help="the .tgt file of a pair")
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--title-line", action="store_true", help="text files open with a title")
    parser.add_argument("--encoding", default="utf-8-sig")
    given = parser.parse_args(args)
    for path in filter(None, (given.source, given.targets)):
        if not path.exists() or path.resolve() == given.out.resolve():
            parser.error(f"{path} {'is also --out' if path.exists() else 'does not exist'}")
    try:
        if given.targets:
            source: Any = from_pair(given.source, given.targets, given.encoding)
        elif given.source.is_dir():
            source = from_folder(given.source, given.encoding, title_line=given.title_line)
        else:
            source = given.source
        count = write(kptk.read_corpus(source, encoding=given.encoding), given.out)
    except (kptk.KptkError, ValueError) as error:
        sys.exit(f"error: {error}")
    print(f"Wrote {count:,} labelled documents to {given.out}", file=sys.stderr)


if __name__ == "__main__":
    main()
