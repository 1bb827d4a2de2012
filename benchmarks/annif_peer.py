"""Train Annif, and write its suggestions. `benchmarks.subjects` runs this among the peers.

    python benchmarks/annif_peer.py FOLDER LANGUAGE

The folder holds `vocabulary.ttl`, `train.tsv` and `documents.jsonl`. It gets `suggestions.json`
with each backend's, and `seconds.json` with the CPU time of each step.
"""

import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annif.corpus import Document, DocumentFileTSV, LimitingDocumentCorpus
from annif.registry import AnnifRegistry
from annif.suggestion import SuggestionBatch
from annif.vocab import VocabFileSKOS

PROJECTS = """
[mllm]
name=MLLM
language={language}
backend=mllm
vocab=terms
analyzer=snowball({stemmer})
limit=100

[omikuji]
name=Omikuji Bonsai
language={language}
backend=omikuji
vocab=terms
analyzer=snowball({stemmer})
limit=100
cluster_balanced=False
cluster_k=100
max_depth=3
"""
STEMMERS = {"de": "german", "en": "english"}
MLLM_RECORDS = 5000
"""MLLM fits a few trees to a dozen features, and needs no more."""


def main(folder: Path, language: str) -> None:
    seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        start = time.process_time()
        yield
        seconds[step] += time.process_time() - start

    config = folder / "projects.cfg"
    config.write_text(PROJECTS.format(language=language, stemmer=STEMMERS[language]))
    registry = AnnifRegistry(str(config), str(folder / "data"), init_projects=False)
    with timed("vocabulary"):
        registry.get_vocab("terms").load_vocabulary(VocabFileSKOS(str(folder / "vocabulary.ttl")))
    projects = {name: registry.get_project(name) for name in ("mllm", "omikuji")}
    subjects = projects["mllm"].subjects
    corpus = DocumentFileTSV(str(folder / "train.tsv"), subjects)
    for name, project in projects.items():
        with timed(f"train {name}"):
            records = LimitingDocumentCorpus(corpus, MLLM_RECORDS) if name == "mllm" else corpus
            project.train(records, jobs=1)
        project.suggest([Document("Loading the model is not timed.")])

    with (folder / "documents.jsonl").open(encoding="utf-8") as lines:
        documents = [Document(f"{d['title']} {d['text']}") for d in map(json.loads, lines)]
    found: dict[str, list[list[str]]] = {name: [] for name in (*projects, "ensemble")}
    for start in range(0, len(documents), 32):
        batches = {}
        for name, project in projects.items():
            with timed(f"label {name}"):
                batches[name] = project.suggest(documents[start : start + 32])
        # What the ensemble backend does, without asking both for their suggestions again.
        batches["ensemble"] = SuggestionBatch.from_averaged(list(batches.values()), [1, 1])
        for name, batch in batches.items():
            best = batch.filter(limit=10)
            found[name] += [[subjects[s.subject_id].uri for s in best[n]] for n in range(len(best))]
    (folder / "suggestions.json").write_text(json.dumps(found))
    (folder / "seconds.json").write_text(json.dumps(seconds))


if __name__ == "__main__":
    os.environ["RAYON_NUM_THREADS"] = "1"  # Omikuji's
    main(Path(sys.argv[1]), sys.argv[2])
