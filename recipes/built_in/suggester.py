"""Train the suggester of absent phrases, and report its recall on the valid documents.

    python -m recipes.built_in.suggester DATA \\
        --out keyphrase_toolkit/supervised/built_in/suggester.safetensors

The first stage learns from each set's unreserved training documents. The second stage is fitted on
the reserved ones, which the first stage has not seen. A set that reserves none is left out.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import wordfreq
from scipy.sparse import csr_array
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, embedding_bag

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.settings import BUILT_IN_VECTORS
from keyphrase_toolkit.index.sparse import bounds_of, cells_of, largest
from keyphrase_toolkit.index.static_embedding import load_static_embedder
from keyphrase_toolkit.supervised.built_in.suggester import (
    LEAST_PROBABILITY,
    SHORTLIST,
    Bags,
    DocumentWords,
    Suggester,
)
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.keys import scoring_key
from keyphrase_toolkit.text.languages import ENGLISH
from recipes.built_in.data import LabelledSet, labelled_sets
from recipes.built_in.labels import LEAST_DOCUMENTS, LONGEST_LABEL, common_labels, gold_keys

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Settings:
    stems: int = 20_000
    width: int = 192
    least_documents: int = LEAST_DOCUMENTS
    typical_stems: int = 32
    """How many of the stems that are most typical of its documents a label keeps."""
    steps: int = 700
    batch: int = 512
    rate: float = 0.007
    decay: float = 0.1
    word_dropout: float = 0.3
    gold_dropout: float = 0.6
    """For the words of a document's own labels, so that present ones teach as absent ones do."""
    absent_weight: float = 3.0
    balance: float = 0.6
    """A set weighs as its size to this power, so that the largest does not rule."""
    general_words: int = 60_000
    second_width: int = 32
    second_steps: int = 1200


class Example(NamedTuple):
    document: Document
    words: DocumentWords
    genre: str
    weight: float


def examples_of(parts: Iterable[tuple[str, Sequence[Document]]], balance: float) -> list[Example]:
    """Return the documents of each pair of a genre and a set's documents, read and weighted."""
    return [
        Example(document, read(document), genre, len(documents) ** (balance - 1))
        for genre, documents in parts
        for document in documents
    ]


def read(document: Document) -> DocumentWords:
    return DocumentWords.of(Analysis.of(document))


@cache
def general_english(size: int) -> tuple[dict[str, str], dict[str, float]]:
    """Return each stem's commonest word in general text, and its share of that text's words."""
    words: dict[str, str] = {}
    shares: dict[str, float] = {}
    for word, share in islice(wordfreq.get_frequency_dict("en").items(), size):
        if word.isalpha():
            stem = ENGLISH.word_key(word)
            words.setdefault(stem, word)
            shares[stem] = shares.get(stem, 0) + share
    return words, shares


def train_suggester(sets: Mapping[str, LabelledSet], settings: Settings | None = None) -> Suggester:
    """Return a suggester trained on the sets. Its scores for reserved documents leak no gold."""
    settings = settings or Settings()
    torch.manual_seed(0)
    used = [each for each in sets.values() if each.reserved]
    unreserved = examples_of([(each.genre, each.unreserved) for each in used], settings.balance)
    reserved = examples_of([(each.genre, each.reserved) for each in used], settings.balance)
    arrays = first_stage(unreserved, settings)
    return Suggester(arrays | second_stage(Suggester(arrays), reserved, settings))


def first_stage(examples: Sequence[Example], settings: Settings) -> Arrays:
    """Return every array but those of the second stage."""
    labels = common_labels((each.document for each in examples), settings.least_documents)
    label_terms = [list(read(Document(text)).terms)[:LONGEST_LABEL] for text in labels.values()]
    weights = np.array([each.weight for each in examples])
    weights /= weights.mean()
    stems, idf = _stems(examples, weights, chain.from_iterable(label_terms), settings.stems)
    rows = {stem: row for row, stem in enumerate(stems)}
    label_stems = np.zeros((len(labels), LONGEST_LABEL), np.uint16)
    for row, terms in enumerate(label_terms):
        label_stems[row, : len(terms)] = [rows[term] for term in terms]

    bags = Bags.of([each.words for each in examples], rows, idf)
    tfidf = csr_array((bags.mixture() * (bags.stems > 0), bags.stems, bags.bounds))
    tfidf.resize(len(examples), len(stems))
    gold, absent = _gold(examples, list(labels))
    words, general_shares = general_english(settings.general_words)
    embedder = load_static_embedder(BUILT_IN_VECTORS)
    stem_meanings = embedder.embed([words.get(stem, stem) or "." for stem in stems])
    stem_vectors, label_vectors, bias = _train_vectors(
        tfidf,
        gold + (settings.absent_weight - 1) * absent,
        weights,
        (stem_meanings, embedder.embed(list(labels.values())), label_stems),
        settings,
    )

    given, weighted = gold.sum(0), weights @ gold
    absent_share = (absent.sum(0) + 1) / (given + 2)
    genres = np.array([each.genre for each in examples])
    by_genre = [(weights * (genres == genre)) @ gold / weighted for genre in np.unique(genres)]
    counts = np.bincount(bags.stems, weights[bags.owners] * bags.counts, len(stems))
    return {
        "keys": _as_bytes(labels),
        "texts": _as_bytes(labels.values()),
        "stems": _as_bytes(stems),
        "idf": idf,
        **_registers(examples, dict(zip(stems, counts, strict=True)), general_shares),
        **_quantised("stem", stem_vectors),
        **_quantised("label", label_vectors),
        "label_bias": bias,
        "absent_bias": (0.5 * np.log(absent_share)).astype(np.float32),
        "label_stems": label_stems,
        "label_facts": np.stack(
            [np.log(given), np.log(weighted), np.log(absent_share), *by_genre], 1
        ).astype(np.float32),
        **_typical_stems(csr_array(gold.T * np.sqrt(weights)) @ tfidf, settings.typical_stems),
    }


def _stems(
    examples: Sequence[Example], weights: np.ndarray, needed: Iterable[str], size: int
) -> tuple[list[str], np.ndarray]:
    """Return the commonest stems after "", which stands for all others, and the IDF of each."""
    counts = Counter(chain.from_iterable(each.words.terms for each in examples))
    weighted: dict[str, float] = dict.fromkeys(counts, 0)
    for weight in np.unique(weights).tolist():
        part = (examples[row].words.terms for row in np.flatnonzero(weights == weight).tolist())
        for stem, count in Counter(chain.from_iterable(part)).items():
            weighted[stem] += weight * count
    common = sorted(counts, key=lambda stem: -counts[stem] * weighted[stem])
    stems = list(dict.fromkeys(["", *needed]))
    stems = list(dict.fromkeys([*stems, *common]))[: max(size, len(stems))]
    frequencies = np.array([weighted.get(stem, 0) for stem in stems])
    return stems, np.log(1 + len(examples) / (frequencies + 20)).astype(np.float32)


def _registers(
    examples: Sequence[Example], counts: Mapping[str, float], general: Mapping[str, float]
) -> Arrays:
    """Return how much commoner each stem and function word is here than in general English."""

    def log_ratios(here: np.ndarray, others: np.ndarray) -> np.ndarray:
        return np.log((here + 1e-6) / (others + 1e-6)).clip(-3, 3).astype(np.float16)

    uses = np.array(list(counts.values()))
    others = np.array([general.get(stem, 0) for stem in counts])
    keys = sorted({ENGLISH.word_key(word) for word in ENGLISH.function_words if word.isalpha()})
    general_terms = sum(general.values()) - sum(general.get(key, 0) for key in keys)
    of_stems = log_ratios(uses / uses.sum(), others / general_terms)
    of_stems[0] = 0
    # A question's function words are not judged. They are all common, so a sample is enough.
    statements = [each.words for each in examples if not each.words.asks]
    # Those that French has too would make a French text pass for English.
    frequency = wordfreq.word_frequency
    keys = [key for key in keys if frequency(key, "fr") <= 0.2 * frequency(key, "en")]
    words = Counter(chain.from_iterable(each.keys for each in statements[::5]))
    of_function_words = log_ratios(
        np.array([words[key] for key in keys]) / words.total(),
        np.array([general.get(key, 0) for key in keys]),
    )
    return {
        "register": of_stems,
        "function_keys": _as_bytes(keys),
        "function_register": of_function_words,
    }


def _gold(examples: Sequence[Example], keys: list[str]) -> tuple[csr_array, csr_array]:
    """Return which labels each document was given, and which of those it does not contain."""
    rows = {key: row for row, key in enumerate(keys)}
    given = [[key for key in gold_keys(each.document) if key in rows] for each in examples]
    places = [rows[key] for keys_given in given for key in keys_given], bounds_of(map(len, given))
    pairs = zip(examples, given, strict=True)
    absent = np.array([lacked for each, labels in pairs for lacked in each.words.lacks(labels)])
    shape = len(examples), len(keys)
    return (
        csr_array((np.ones(len(absent), np.float32), *places), shape),
        csr_array((absent.astype(np.float32), *places), shape),
    )


def _train_vectors(
    tfidf: csr_array,
    targets: csr_array,
    weights: np.ndarray,
    known: tuple[np.ndarray, np.ndarray, np.ndarray],
    settings: Settings,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the stems' vectors, the labels' vectors and their biases, trained by softmax.

    Each vector is its own part plus a map of the shipped word vector, and a label's also has the
    mean of its stems' own parts. So what is rare in training starts from its meaning.
    """
    stem_meanings, label_meanings = torch.tensor(known[0]), torch.tensor(known[1])
    label_stems = torch.tensor(known[2].astype(np.int64))
    rng = np.random.default_rng(0)
    prior = weights @ targets
    start = torch.eye(stem_meanings.shape[1], settings.width)
    stems = (0.02 * torch.randn(len(stem_meanings), settings.width)).requires_grad_()
    labels = (0.02 * torch.randn(len(label_meanings), settings.width)).requires_grad_()
    stem_map, label_map = (start.clone().requires_grad_() for _ in range(2))
    bias = torch.tensor(np.log(prior / prior.sum()), dtype=torch.float32).requires_grad_()
    groups = [{"params": [stems, labels]}, {"params": [stem_map, label_map]}, {"params": [bias]}]
    groups[2]["weight_decay"] = 0  # type: ignore[assignment]
    optimiser = torch.optim.AdamW(groups, weight_decay=settings.decay, fused=True)
    # Three times as quick where the processor has it, and far slower where it has not.
    halved = torch.ops.mkldnn._is_mkldnn_bf16_supported()
    word_bounds = torch.tensor(bounds_of((known[2] > 0).sum(1))[:-1])
    words = label_stems[label_stems > 0]

    def label_vectors() -> torch.Tensor:
        return labels + label_meanings @ label_map + embedding_bag(words, stems, word_bounds)

    spelling = csr_array((np.ones(len(words)), words.numpy(), [*word_bounds.tolist(), len(words)]))
    spelling.resize(len(label_meanings), len(stem_meanings))
    owners = np.repeat(np.arange(len(weights)), np.diff(tfidf.indptr))
    in_gold = (targets @ spelling)[owners, tfidf.indices] > 0
    dropouts = np.where(in_gold, settings.gold_dropout, settings.word_dropout)
    chances = weights * (np.diff(targets.indptr) > 0)
    drawn = _draw(chances, settings.steps * settings.batch, rng).reshape(settings.steps, -1)
    for step, rows in enumerate(drawn):
        rate = settings.rate * min((step + 1) / 20, 1 - step / settings.steps)
        for group, factor in zip(optimiser.param_groups, (1, 0.3, 0.3), strict=True):
            group["lr"] = rate * factor
        cells, sizes = cells_of(tfidf, rows)
        kept = rng.random(len(cells)) >= dropouts[cells]
        offsets = torch.tensor(bounds_of(kept)[bounds_of(sizes)[:-1]])
        terms = torch.tensor(tfidf.indices[cells[kept]].astype(np.int64))
        shares = torch.tensor(tfidf.data[cells[kept]] / (1 - settings.word_dropout))
        learned, meanings = (
            embedding_bag(terms, table, offsets, mode="sum", per_sample_weights=shares)
            for table in (stems, stem_meanings)
        )
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            scores = dropout(learned + meanings @ stem_map, 0.1) @ label_vectors().T
        # The gradient of the cross-entropy, written out so that the targets stay sparse.
        wanted = targets[rows].tocoo()
        totals = np.bincount(wanted.row, wanted.data, len(rows)).astype(np.float32)
        gradient = (scores.detach() + bias.detach()).softmax(1)
        gradient *= torch.tensor(totals**0.5)[:, None]
        places = torch.tensor(wanted.row).long(), torch.tensor(wanted.col).long()
        gradient[places] -= torch.tensor(wanted.data / totals[wanted.row] ** 0.5).float()
        optimiser.zero_grad()
        bias.grad = gradient.sum(0)
        scores.backward(gradient.to(scores.dtype))
        optimiser.step()
    with torch.no_grad():
        stem_vectors = stems + stem_meanings @ stem_map
        stem_vectors[0] = 0
        return stem_vectors.numpy(), label_vectors().numpy(), bias.detach().numpy()


def _draw(weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Return `count` rows in proportion to their weights, each spread evenly over the run."""
    ends = np.cumsum(weights) * count / weights.sum()
    rows = np.searchsorted(ends, np.arange(count) + 0.5)
    turns = np.arange(count) - np.searchsorted(rows, rows)
    return rows[np.argsort((turns + rng.random(count)) / np.bincount(rows)[rows])]


def _typical_stems(centroids: csr_array, count: int) -> Arrays:
    stems = np.zeros((centroids.shape[0], count), np.uint16)
    weights = np.zeros(stems.shape, np.uint8)
    for label in range(len(stems)):
        cells = slice(*centroids.indptr[label : label + 2])
        best = largest(centroids.data[cells], count)
        values = centroids.data[cells][best]
        stems[label, : len(best)] = centroids.indices[cells][best]
        weights[label, : len(best)] = np.rint(255 * values / max(np.linalg.norm(values), 1e-9))
    return {"typical_stems": stems, "typical_weights": weights}


def _quantised(name: str, vectors: np.ndarray) -> Arrays:
    scales = np.abs(vectors).max(1).clip(min=1e-9) / 127
    levels = np.rint(vectors / scales[:, None]).astype(np.int8)
    return {f"{name}_vectors": levels, f"{name}_scales": scales.astype(np.float32)}


def _as_bytes(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def second_stage(suggester: Suggester, examples: Sequence[Example], settings: Settings) -> Arrays:
    """Return the network that tells which absent labels of a shortlist were assigned."""
    features, assigned, weights = [], [], []
    for first in range(0, len(examples), 256):
        batch = examples[first : first + 256]
        stage = suggester.first_stage([each.words for each in batch])
        gold = _gold(batch, suggester.keys)[0].toarray()
        features.append(stage.features[stage.absent])
        assigned.append(np.take_along_axis(gold, stage.shortlist, 1)[stage.absent])
        weights.append(np.repeat([each.weight for each in batch], stage.absent.sum(1)))
    inputs, wanted, weight = map(np.concatenate, (features, assigned, weights))
    return _fit(inputs, wanted, weight, settings)


def _fit(inputs: np.ndarray, wanted: np.ndarray, weights: np.ndarray, settings: Settings) -> Arrays:
    """Return a network with one hidden layer, whose output is the log-odds of `wanted`."""
    width, steps = settings.second_width, settings.second_steps
    limits = np.quantile(inputs[:: len(inputs) // 100_000 + 1], (0, 1), axis=0)
    mean, spread = inputs.mean(0, np.float64), inputs.std(0, np.float64).clip(min=1e-3)
    scaled = torch.tensor((inputs - mean) / spread, dtype=torch.float32)
    targets = torch.tensor(wanted, dtype=torch.float32)
    first, last = torch.nn.Linear(len(mean), width), torch.nn.Linear(width, 1)
    torch.nn.init.constant_(last.bias, np.log((wanted.sum() + 1) / ((1 - wanted).sum() + 1)))
    groups = [{"params": [first.weight, last.weight], "weight_decay": 0.2}]
    groups.append({"params": [first.bias, last.bias], "weight_decay": 0})
    optimiser = torch.optim.AdamW(groups, fused=True)
    drawn = _draw(weights, steps * 2048, np.random.default_rng(0)).reshape(steps, -1)
    for step, rows in enumerate(torch.tensor(drawn)):
        for group in optimiser.param_groups:
            group["lr"] = 0.01 * (1 - step / steps)
        scores = last(first(scaled[rows]).relu())[:, 0]
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(scores, targets[rows]).backward()
        optimiser.step()
    matrix = first.weight.detach().numpy().T / spread[:, None]
    return {
        "feature_limits": limits.astype(np.float32),
        "hidden": matrix,
        "hidden_bias": first.bias.detach().numpy() - mean @ matrix,
        "output": last.weight.detach().numpy()[0].astype(np.float64),
        "output_bias": last.bias.detach().numpy().astype(np.float64),
    }


def absent_recall(suggester: Suggester, documents: Sequence[Document], count: int = 10) -> float:
    """Return the mean recall of absent gold, in percent, over the documents that have some."""
    recalls = []
    for document in documents:
        found = suggester.suggest([Analysis.of(document)], SHORTLIST)
        offered = found.labels[found.probabilities >= LEAST_PROBABILITY]
        ours = _absent_keys(document, (suggester.texts[label] for label in offered))
        gold = _absent_keys(document, document.keyphrases)
        if gold:
            recalls.append(len(set(gold) & set(ours[:count])) / len(gold))
    return 100 * sum(recalls) / max(len(recalls), 1)


def _absent_keys(document: Document, phrases: Iterable[str]) -> list[str]:
    text = f" {scoring_key(document.title)} | {scoring_key(document.text)} "
    keys = dict.fromkeys(map(scoring_key, phrases))
    return [key for key in keys if key and f" {key} " not in text]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", required=True, type=Path)
    args = parser.parse_args()

    torch.set_num_threads(1)
    sets = labelled_sets(args.data)
    train_suggester(sets).save(args.out)
    suggester = Suggester.load(args.out)
    print(f"{len(suggester.keys):,} labels in {args.out.stat().st_size / 1e6:.1f} MB")
    for name, labelled in sets.items():
        print(f"{name}: absent R@10 {absent_recall(suggester, labelled.valid):.1f}")


if __name__ == "__main__":
    main()
