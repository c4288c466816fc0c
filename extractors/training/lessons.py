"""What the student studies: unlabelled text, rewritten and varied, with the teacher's answers."""

import logging
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import AutoModelForMaskedLM

from sequela.extractors.tagger.labels import Labels
from sequela.extractors.training.batches import UNLABELLED, Batch, WordNumbers, by_length
from sequela.extractors.training.heads import MASKED, PredicateScores, WordScores, normalized
from sequela.extractors.training.objective import CHOICES
from sequela.extractors.training.optimising import mixed_precision
from sequela.extractors.training.rewrites import Parsed, Rewriter
from sequela.extractors.training.teacher import MASK, Pieces, PublicEncoder, Teacher, at_words

log = logging.getLogger(__name__)

Sentences = list[list[str]]

HINT_WIDTH = 192
SWAPPED_SHARE = 0.18
LONGEST = 128
# How many times each kind of text is met with some of its words swapped, besides once as it is.
VARIANTS = {
    "summaries": 0.7,
    "articles": 5,
    "general": 1,
    "web": 14,
    "written": 12,
    "past": 0.5,
    "headlines": 1,
    "unreal": 0.5,
}


class Lesson(NamedTuple):
    batch: Batch
    hints: Tensor | None = None
    """The teacher's word vectors, by their principal components."""


@torch.no_grad()
def rewritten(
    teacher: Teacher, labels: Labels, summaries: Sentences, lemmas: Mapping[str, str], rng: random.Random
) -> dict[str, Sentences]:
    device = teacher.priors.device
    parsed = []
    for sentences, words in _tensors(summaries, teacher.pieces.numbers, 20_000, device, rng):
        with mixed_precision(device):
            scores = teacher.heads.words(teacher.read(words)[0], words == 0)
        for sentence, tags, relations in zip(
            sentences, scores.tags.argmax(-1).tolist(), scores.relations.argmax(-1).tolist(), strict=True
        ):
            size = len(sentence)
            parsed.append(
                Parsed(
                    sentence, [labels.tags[at] for at in tags[:size]], [labels.relations[at] for at in relations[:size]]
                )
            )
    rewriter = Rewriter(parsed, lemmas, rng)
    return {
        "past": [rewriter.past(sentence) for sentence in parsed],
        "headlines": [rewriter.headline(sentence) for sentence in parsed],
        "unreal": list(filter(None, map(rewriter.unreal, parsed))),
    }


def _tensors(
    sentences: Sentences, numbers: WordNumbers, words: int, device: torch.device, rng: random.Random
) -> list[tuple[Sentences, Tensor]]:
    """All at once, so that every word has its number before the tables are extended."""
    return [(batch, numbers.tensor(batch, device)) for batch in by_length(sentences, sentences, words, rng)]


def _run_together(sentences: Sentences, rng: random.Random) -> Sentences:
    """Long inputs, as from a missed full stop or an endless sentence."""
    joined = []
    for _ in range(len(sentences) // 60):
        words: list[str] = []
        for sentence in rng.choices(sentences, k=rng.randint(2, 5)):
            if words and rng.random() < 0.7:
                words[-1:] = rng.choice([[";"], [",", "and"], [",", "while"], [",", "but"]])
            words += sentence
        joined.append(words[:LONGEST])
    return joined


def varied(
    texts: Mapping[str, Sentences], name: str, pieces: Pieces, batch_words: int, rng: random.Random
) -> list[Tensor]:
    originals = list(chain(*texts.values()))
    originals += _run_together(originals, rng)
    copies = [each for kind, lines in texts.items() for each in rng.choices(lines, k=int(VARIANTS[kind] * len(lines)))]
    return with_variants(originals, copies, name, pieces, batch_words, rng)


@torch.no_grad()
def with_variants(
    originals: Sentences, copies: Sentences, name: str, pieces: Pieces, batch_words: int, rng: random.Random
) -> list[Tensor]:
    """The originals, and the copies with some words swapped by a masked language model (as in TinyBERT)."""
    device, numbers = pieces.table.device, pieces.numbers
    tokens = pieces.tokenizer.convert_ids_to_tokens(list(range(len(pieces.tokenizer))))
    whole = {
        at: token[1:]
        for at, token in enumerate(tokens)
        if token[0] == "Ġ" and token[1:].isascii() and token[1:].isalnum()
    }
    choices, choice_numbers = torch.tensor([list(whole), [numbers[word] for word in whole.values()]], device=device)
    mask = numbers[MASK]
    batches = [words for _, words in _tensors(originals, numbers, batch_words, device, rng)]
    to_vary = _tensors(copies, numbers, batch_words, device, rng)
    is_word = torch.tensor([word.isalnum() for word in numbers], device=device)
    model = AutoModelForMaskedLM.from_pretrained(name).to(device).eval()
    for _, words in to_vary:
        swapped = (torch.rand(words.shape, device=device) < SWAPPED_SHARE) & is_word[words]
        inputs, firsts = pieces(words.masked_fill(swapped, mask))
        with mixed_precision(device):
            logits = model.lm_head(at_words(model.base_model(**inputs).last_hidden_state, firsts)[swapped])
        best, places = logits[:, choices].float().topk(30)
        words[swapped] = choice_numbers[places.gather(1, (best / 1.3).softmax(-1).multinomial(1)).squeeze(1)]
        batches.append(words)
    return batches


@torch.no_grad()
def taught(teacher: Teacher, batches: Sequence[Tensor], rng: random.Random) -> Iterator[Lesson]:
    for words, vectors, hints in with_hints(teacher, batches, rng):
        with mixed_precision(words.device):
            batch = _answers(teacher, words, vectors)
        yield Lesson(batch, hints)


@torch.no_grad()
def with_hints(
    teacher: PublicEncoder, batches: Sequence[Tensor], rng: random.Random
) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Each batch with the teacher's last vectors, and the principal components of those and of earlier ones."""
    device = batches[0].device
    with mixed_precision(device):
        sample = [_hint(*teacher.read(words))[words > 0][::8] for words in rng.sample(batches, min(60, len(batches)))]
    vectors = torch.cat(sample).float()
    mean = vectors.mean(0)
    variances, axes = torch.linalg.eigh(torch.cov(vectors.T))
    axes = axes[:, -HINT_WIDTH:] / variances[-HINT_WIDTH:].mean().sqrt()
    for words in batches:
        with mixed_precision(device):
            last, middle = teacher.read(words)
        hints = (_hint(last, middle).float() - mean) @ axes
        yield words, last, hints.half()


def _hint(last: Tensor, middle: Tensor) -> Tensor:
    return torch.cat([normalized(last), normalized(middle)], -1)


def _answers(teacher: Teacher, words: Tensor, vectors: Tensor) -> Batch:
    padding = words == 0
    scores = teacher.heads.words(vectors, padding)
    likelihood = torch.maximum(scores.verb, scores.noun).float().masked_fill(padding, MASKED).flatten()
    # The likeliest of the other words round the number up, which keeps the shapes of batches few.
    step = max(1, len(likelihood) // 6144) * 64
    count = min((int((likelihood > -1).sum()) // step + 1) * step, int((~padding).sum()))
    places = likelihood.topk(count).indices
    sentence, word = places // words.shape[1], places % words.shape[1]
    found = teacher.heads.predicates(vectors, padding, sentence, word)
    found = found._replace(classes=found.classes + teacher.class_prior(words[sentence, word]))
    hidden = {"causes": padding[:, :, None] | padding[:, None], "causal": None, "classes": None, "status": None}

    def target(task: str, logits: Tensor, padding: Tensor) -> Tensor:
        answer = logits.float().softmax(-1) if task in CHOICES else logits.float().sigmoid()
        if (unreal := hidden.get(task, padding)) is not None:
            answer = answer * ~unreal[..., None] if task in CHOICES else answer.masked_fill(unreal, UNLABELLED)
        return answer.half()

    return Batch(
        words,
        sentence,
        word,
        WordScores(*(target(task, logits, padding) for task, logits in scores._asdict().items())),
        PredicateScores(*(target(task, logits, padding[sentence]) for task, logits in found._asdict().items())),
    )
