"""Feed SQLite's FTS5 with documents and their keyphrases, and search it with facets.

    python recipes/search_index.py add search.db CORPUS... --bank BANK
    python recipes/search_index.py search search.db "winter heating" --facet "heat pump"
    python recipes/search_index.py remove search.db ID...

The phrases are a field of their own, so an absent one finds a document that lacks its words. The
facets are concepts, which are the same in every document.
"""

import argparse
import json
import sqlite3
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.printable import printable

FIELDS = ("title", "text", "phrases")

SCHEMA = """
CREATE TABLE IF NOT EXISTS documents (number INTEGER PRIMARY KEY, id TEXT UNIQUE);
CREATE VIRTUAL TABLE IF NOT EXISTS fields USING fts5(title, text, phrases, tokenize = porter);
CREATE TABLE IF NOT EXISTS facets (number, concept, PRIMARY KEY (number, concept)) WITHOUT ROWID;
CREATE TRIGGER IF NOT EXISTS forget AFTER DELETE ON documents BEGIN
    DELETE FROM fields WHERE rowid = old.number;
    DELETE FROM facets WHERE number = old.number;
END;
"""
# A word counts twice in the title or in a phrase. A hit has every facet that is chosen.
FOUND = """
WITH found AS MATERIALIZED (
    SELECT rowid AS number, title, bm25(fields, 2, 1, 2) AS place FROM fields
    WHERE fields MATCH :query AND NOT EXISTS (
        SELECT value FROM json_each(:facets)
        EXCEPT SELECT concept FROM facets WHERE number = fields.rowid
    )
)
"""
HITS = "SELECT id, title FROM found JOIN documents USING (number) ORDER BY place, id LIMIT :most"
FACETS = """
SELECT concept, count(*) AS hits FROM found JOIN facets USING (number)
GROUP BY concept ORDER BY hits DESC, concept LIMIT :most
"""


class Answer(NamedTuple):
    hits: list[tuple[str, str]]
    """Ids and titles, best first."""
    facets: list[tuple[str, int]]
    """The commonest concepts among all the hits, with their counts."""


def connect(path: Path) -> sqlite3.Connection:
    index = sqlite3.connect(path)
    index.executescript(SCHEMA)
    return index


def add(index: sqlite3.Connection, results: Iterable[kptk.LabelledDocument]) -> None:
    """Index all the results or, after a failure, none. Each replaces the document of its id."""
    with index:
        for result in results:
            index.execute("DELETE FROM documents WHERE id = ?", [result.id])
            number = index.execute("INSERT INTO documents (id) VALUES (?)", [result.id]).lastrowid
            spellings = (s for phrase in result.keyphrases for s in (phrase.text, phrase.acronym))
            phrases = "; ".join(filter(None, spellings))
            index.execute(
                "INSERT INTO fields (rowid, title, text, phrases) VALUES (?, ?, ?, ?)",
                [number, result.document.title, result.document.text, phrases],
            )
            concepts = {(number, phrase.concept) for phrase in result.keyphrases}
            index.executemany("INSERT INTO facets VALUES (?, ?)", concepts)


def remove(index: sqlite3.Connection, ids: Iterable[str]) -> int:
    with index:
        rows = ([storable(id)] for id in ids)
        return index.executemany("DELETE FROM documents WHERE id = ?", rows).rowcount


def search(
    index: sqlite3.Connection,
    query: str,
    facets: Sequence[str] = (),
    fields: Sequence[str] = FIELDS,
    most: int = 10,
) -> Answer:
    """Find the documents that have all the query's words in some `fields`, and all the `facets`."""
    words = " ".join(map(quoted, storable(query).replace("\0", " ").split()))
    if not words:
        return Answer([], [])
    columns = " ".join(map(quoted, fields))
    values = {"query": f"{{{columns}}}: ({words})", "facets": json.dumps(facets), "most": most}
    return Answer(*(index.execute(FOUND + rest, values).fetchall() for rest in (HITS, FACETS)))


def quoted(word: str) -> str:
    """FTS5 parses even a bound query. Only inside quotes are NOT, * and : plain text."""
    return '"' + word.replace('"', '""') + '"'


def storable(text: str) -> str:
    """Replace what UTF-8 cannot hold, as kptk does in the documents."""
    return kptk.Document(text).text


def run(index: sqlite3.Connection, args: argparse.Namespace) -> None:
    if args.command == "add":
        options = {name: getattr(args, name) for name in ("bank", "model", "preset")}
        add(index, kptk.label(kptk.read_corpus(*args.corpus), **options))
    elif args.command == "remove":
        print(f"Removed {remove(index, args.ids)} document(s).")
    else:
        answer = search(index, args.query, args.facet, args.field or FIELDS)
        for id, title in answer.hits:
            print(printable(f"{id}  {title}"))
        print("\nFacets:" if answer.hits else "No document matches.")
        for concept, count in answer.facets:
            print(printable(f"{count:4}  {concept}"))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    adding, searching, removing = map(commands.add_parser, ("add", "search", "remove"))
    for command in (adding, searching, removing):
        command.add_argument("index", type=Path)
    adding.add_argument("corpus", nargs="+")
    for flag in ("--bank", "--model", "--preset"):
        adding.add_argument(flag, help="as for kptk extract")
    searching.add_argument("query")
    searching.add_argument("--facet", action="append", default=[], help="a concept, as listed")
    searching.add_argument("--field", action="append", choices=FIELDS, help="search only here")
    removing.add_argument("ids", nargs="+")
    args = parser.parse_args(arguments)
    if args.command != "add" and not args.index.exists():
        sys.exit(f"error: {args.index} does not exist. Make it with add.")
    try:
        with closing(connect(args.index)) as index:
            run(index, args)
    except kptk.KptkError as error:
        sys.exit(f"error: {error}")
    except sqlite3.Error as error:
        sys.exit(f"error: {args.index}: {error}.")


if __name__ == "__main__":
    main()
