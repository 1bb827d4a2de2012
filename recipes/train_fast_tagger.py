"""Train the fast preset's tagger, and report how it follows its teacher.

    python -m recipes.train_fast_tagger CORPUS... \\
        --out phrase_bank/mining/fast_tagger_en.safetensors

The teacher is the default preset's tagger unless --teacher names a spaCy pipeline. Only titles and
texts are read, so the training tags are model-labelled.
"""

import random
from functools import cache

import numpy as np
import safetensors.numpy
import torch
from torch.nn.functional import cross_entropy, dropout, embedding_bag

from phrase_bank.mining.fast_tagger import CLASSES, MARGIN, ROWS, feature_rows, load_fast_tagger
from phrase_bank.mining.tagger import load_tagger
from recipes.train_tagger import Tagged, options, passages, report, tagged_corpora

WIDTH, HIDDEN = 32, 48
BATCH_WORDS = 4096
NO_CLASS = -100
# The first two features are the word itself. Hiding them teaches the tagger unknown words.
HIDDEN_WORDS = 0.04


def encoded(examples: list[Tagged]) -> tuple[torch.Tensor, torch.Tensor]:
    forms = [form for words, _ in examples for form in (*MARGIN, *words)]
    tags = "".join(" " * len(MARGIN) + tags for _, tags in examples)
    features = np.array(list(map(cache(feature_rows), forms)), np.int32)
    return torch.tensor(features), torch.tensor(
        [CLASSES.find(t) if t != " " else NO_CLASS for t in tags]
    )


def train(tagged: list[Tagged], epochs: int) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    rng = random.Random(0)
    shapes = {
        "features": (ROWS, WIDTH),
        "first": (3 * WIDTH, HIDDEN),
        "first_bias": (HIDDEN,),
        "second": (3 * HIDDEN, HIDDEN),
        "second_bias": (HIDDEN,),
        "classes": (HIDDEN, len(CLASSES)),
    }
    weights = {name: (0.08 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.03, fused=True)
    for epoch in range(epochs):
        examples = list(passages(tagged, rng))
        rng.shuffle(examples)
        features, wanted = encoded(examples)
        starts = range(0, len(wanted) - 2 * len(MARGIN), BATCH_WORDS)
        for first in starts:
            optimiser.param_groups[0]["lr"] = 0.015 * (1 - (epoch + first / len(wanted)) / epochs)
            batch = slice(first, first + BATCH_WORDS)
            rows = features[batch].clone()
            unknown = torch.rand(len(rows)) < HIDDEN_WORDS
            rows[unknown, :2] = torch.randint(ROWS, (int(unknown.sum()), 2), dtype=rows.dtype)
            hidden = dropout(embedding_bag(rows, weights["features"], mode="sum"), 0.05)
            for layer in ("first", "second"):
                windows = torch.hstack([hidden[:-2], hidden[1:-1], hidden[2:]])
                hidden = (windows @ weights[layer] + weights[f"{layer}_bias"]).relu()
            loss = cross_entropy(hidden @ weights["classes"], wanted[batch][2:-2])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        print(f"epoch {epoch + 1}: last loss {loss.item():.3f}", flush=True)
    return {name: tensor.detach().half().numpy() for name, tensor in weights.items()}


def main() -> None:
    args = options(__doc__, teacher=None).parse_args()
    teacher = load_tagger(args.teacher)
    training, held_out = tagged_corpora(teacher, args.corpora, args.documents)
    safetensors.numpy.save_file(train(training, args.epochs), args.out)
    report(load_fast_tagger(args.out), teacher, held_out)


if __name__ == "__main__":
    main()
