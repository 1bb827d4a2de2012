"""The network of phrases that share documents, in the files that VOSviewer and Gephi open."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import IO

import networkx as nx
import numpy as np

from keyphrase_toolkit.analysis.counts import Counts
from keyphrase_toolkit.analysis.phrase_map import main_phrases
from keyphrase_toolkit.analysis.themes import Themes
from keyphrase_toolkit.core.errors import SettingError
from keyphrase_toolkit.core.printable import printable

_PHRASES, _LINKS = 500, 20
_NOT_IN_XML = dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], "\ufffd")


def phrase_network(counts: Counts, found: Themes) -> "nx.Graph[int]":
    """Link each main phrase to its closest by cosine. A link's weight is the shared documents."""
    theme_of = main_phrases(counts, found, _PHRASES)
    held = counts.held[:, list(theme_of)]
    shared = (held.T @ held).toarray()
    sizes = shared.diagonal().copy()
    np.fill_diagonal(shared, 0)
    graph: nx.Graph[int] = nx.Graph()
    for row, (column, theme) in enumerate(theme_of.items()):
        graph.add_node(
            row + 1,
            label=printable(counts.concepts[column].phrase).translate(_NOT_IN_XML),
            documents=int(sizes[row]),
            theme=theme + 1,
            theme_name=printable(found.themes[theme].name).translate(_NOT_IN_XML),
        )
    for row, others in enumerate(shared):
        for other in np.argsort(-others / np.sqrt(sizes), kind="stable")[:_LINKS].tolist():
            if others[other]:
                graph.add_edge(row + 1, other + 1, weight=int(others[other]))
    return graph


def network_writer(path: Path) -> Callable[["nx.Graph[int]", IO[bytes]], None]:
    writers = {".json": _write_vosviewer, ".gexf": nx.write_gexf, ".graphml": nx.write_graphml}
    if path.suffix.lower() not in writers:
        raise SettingError(
            f"{path}: the name does not say which kind of network to write",
            "End it with .json for VOSviewer, or with .gexf or .graphml for Gephi",
        )
    return writers[path.suffix.lower()]


def _write_vosviewer(graph: "nx.Graph[int]", out: IO[bytes]) -> None:
    nodes = graph.nodes(data=True)
    names = {node["theme"]: node["theme_name"] for _, node in nodes}
    network = {
        "items": [
            {
                "id": number,
                "label": node["label"],
                "cluster": node["theme"],
                "weights": {"Documents": node["documents"]},
            }
            for number, node in nodes
        ],
        "links": [
            {"source_id": source, "target_id": target, "strength": weight}
            for source, target, weight in graph.edges(data="weight")
        ],
        "clusters": [{"cluster": theme, "label": names[theme]} for theme in sorted(names)],
    }
    out.write(json.dumps({"network": network}).encode())
