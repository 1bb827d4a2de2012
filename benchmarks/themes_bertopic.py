"""BERTopic's themes for benchmarks/analysis.py. It runs in the peers' environment, without kptk.

Usage: themes_bertopic.py DOCUMENTS.jsonl OUT.json NUMBER...
"""

import json
import sys
import time
from pathlib import Path


def main() -> None:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer
    from sklearn.cluster import KMeans

    records = map(json.loads, Path(sys.argv[1]).read_text("utf-8").splitlines())
    texts = [f"{record['title']}. {record['text']}" for record in records]
    vectors = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(texts)
    model = BERTopic()
    model.umap_model.random_state = 0
    topics, _ = model.fit_transform(texts, vectors)
    if -1 in topics:
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
    seconds = time.process_time()
    # Its manual's way to a given number of topics and no outliers: k-means in HDBSCAN's place.
    reduced = model.umap_model.embedding_
    fixed = {
        number: KMeans(int(number), n_init=10, random_state=0).fit_predict(reduced).tolist()
        for number in sys.argv[3:]
    }
    found = {"seconds": seconds, "own": list(map(int, topics)), "fixed": fixed}
    Path(sys.argv[2]).write_text(json.dumps(found))


if __name__ == "__main__":
    main()
