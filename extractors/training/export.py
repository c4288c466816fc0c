"""The student as int8 ONNX, and back again.

Every scale is fixed here, so a sentence's result does not depend on its batch, as it would with dynamic quantisation.
"""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.export import Dim

from sequela.extractors.tagger import files
from sequela.extractors.tagger.features import FEATURES_PER_WORD, WordFeatures
from sequela.extractors.tagger.labels import Labels
from sequela.extractors.training.student import Encoder, Student

VERB_LOGIT, NOUN_LOGIT = -1.0, 0.0  # Words above these get their arguments scored; the caller sets the real thresholds.
WEIGHT_LEVELS = 63  # Without VNNI, x86 adds pairs of products in 16 bits, which full 8-bit weights would overflow.
CLIPPED_SHARE = 2e-5
OUTPUTS = (
    *("tags", "relations", "entities", "heads", "causal"),
    *("sentence", "word", "verb", "noun", "classes", "status"),
    *("argument", "likelihood", "inside", "begins", "source", "links", "link_signal"),
)


class Answers(nn.Module):
    """What the run-time wants, for a batch of sentences of one length."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        vectors = self.student(features, None)
        words = self.student.heads.words(vectors, None)
        # The first word is always scored, since ONNX Runtime's kernels refuse an empty batch.
        first = torch.arange(features.shape[0])[:, None] + torch.arange(features.shape[1]) == 0
        sentence, word = ((words.verb > VERB_LOGIT) | (words.noun > NOUN_LOGIT) | first).nonzero().unbind(1)
        torch._check(sentence.shape[0] > 0)  # type: ignore[no-untyped-call]
        found = self.student.heads.predicates(vectors, None, sentence, word)
        none, labels = found.arguments.softmax(-1).split_with_sizes([1, found.arguments.shape[-1] - 1], -1)
        return (
            *(scores.argmax(-1) for scores in (words.tags, words.relations, words.entities, words.heads)),
            words.causal,
            *(sentence, word, words.verb[sentence, word].sigmoid(), words.noun[sentence, word].sigmoid()),
            *(found.classes.softmax(-1), found.status.softmax(-1)),
            *(labels.argmax(-1) + 1, labels.amax(-1), 1 - none.squeeze(-1), found.begins > 0, found.source.sigmoid()),
            *(found.links, found.link_signal),
        )


def _quantized(weight: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    scale = weight.detach().abs().amax(1).clamp(min=1e-8) / levels
    return (weight.detach() / scale[:, None]).round().to(torch.int8), scale


class IntegerEmbedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        rows, scale = _quantized(embedding.weight, 127)
        self.rows, self.scale = nn.Buffer(rows), nn.Buffer(scale[:, None])

    def forward(self, features: Tensor) -> Tensor:
        return nn.functional.embedding(features, self.rows).float() * nn.functional.embedding(features, self.scale)


class IntegerLinear(nn.Module):
    """Only for export: ONNX Runtime does the arithmetic."""

    def __init__(self, linear: nn.Linear, low: float, high: float) -> None:
        super().__init__()
        rows, scale = _quantized(linear.weight, WEIGHT_LEVELS)
        self.columns, self.scale = nn.Buffer(rows.T.contiguous()), nn.Buffer(scale)
        self.bias = nn.Buffer(linear.bias.detach())
        step = (high - low) / 255
        self.step, self.zero = (
            nn.Buffer(torch.tensor(step)),
            nn.Buffer(torch.tensor(round(-low / step), dtype=torch.uint8)),
        )

    def forward(self, vectors: Tensor) -> Tensor:
        symbolic = torch.onnx.ops.symbolic
        levels = symbolic("QuantizeLinear", (vectors, self.step, self.zero), dtype=torch.uint8, shape=vectors.shape)
        return symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (levels, self.columns, self.step, self.scale, self.zero, None, self.bias),
            dtype=torch.float32,
            shape=(*vectors.shape[:-1], len(self.bias)),
            version=1,
        )


def _input_ranges(model: nn.Module, batches: Iterable[tuple[Tensor, ...]]) -> dict[str, tuple[float, float]]:
    """What each linear layer is given, leaving out the rarest extremes."""
    seen: dict[str, list[Tensor]] = {}

    def recorder(name: str) -> Callable[[nn.Module, tuple[Tensor, ...]], None]:
        def record(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            values = inputs[0].flatten()
            count = 1 + int(CLIPPED_SHARE * len(values))
            seen.setdefault(name, []).append(torch.stack([-(-values).topk(count)[0][-1], values.topk(count)[0][-1]]))

        return record

    linears = [(name, module) for name, module in model.named_modules() if isinstance(module, nn.Linear)]
    hooks = [module.register_forward_pre_hook(recorder(name)) for name, module in linears]
    with torch.no_grad():
        for inputs in batches:
            model(*inputs)
    for hook in hooks:
        hook.remove()
    means = {name: torch.stack(extremes).mean(0).tolist() for name, extremes in seen.items()}
    return {name: (min(low, 0.0), max(high, 0.0)) for name, (low, high) in means.items()}


def export(student: Student, calibration: Iterable[Tensor], path: Path) -> None:
    """`calibration` gives batches of typical features, which fix the range of each layer's input."""
    write_network(Answers(student), ((features,) for features in calibration), {}, OUTPUTS, path)


def write_network(
    answers: nn.Module,
    calibration: Iterable[tuple[Tensor, ...]],
    more_inputs: Mapping[str, torch.dtype],
    outputs: Sequence[str],
    path: Path,
) -> None:
    """`answers` has a `student`, and takes features and then `more_inputs`, which have one value for each word."""
    model = copy.deepcopy(answers).eval()
    for name, (low, high) in _input_ranges(model, calibration).items():
        linear = model.get_submodule(name)
        assert isinstance(linear, nn.Linear)
        model.set_submodule(name, IntegerLinear(linear, low, high))
    embedding = model.get_submodule("student.features")
    assert isinstance(embedding, nn.Embedding)
    model.set_submodule("student.features", IntegerEmbedding(embedding))
    features = torch.ones(3, 11, FEATURES_PER_WORD, dtype=torch.int64)
    example = (features, *(torch.ones(3, 11, dtype=kind) for kind in more_inputs.values()))
    program = torch.onnx.export(
        model,
        example,
        input_names=["features", *more_inputs],
        output_names=outputs,
        dynamic_shapes=({0: Dim("sentences"), 1: Dim("words")}, *[{0: Dim.AUTO, 1: Dim.AUTO}] * len(more_inputs)),
        opset_version=18,
        verbose=False,
    )
    assert program is not None
    proto = program.model_proto
    # The exporter notes the source file of each node, with its path.
    for item in (
        proto,
        proto.graph,
        *proto.graph.node,
        *proto.graph.input,
        *proto.graph.output,
        *proto.graph.value_info,
    ):
        del item.metadata_props[:]  # type: ignore[attr-defined]
    onnx.save(proto, path)


def dequantized(folder: Path) -> Student:
    student = Student(Labels.read(folder / files.LABELS), WordFeatures(folder / files.PIECES).rows)
    load_exported(student, folder)
    return student


def load_exported(student: Encoder, folder: Path) -> None:
    """Give a student the weights of an exported model, so that no float checkpoint need be kept to train it further."""
    stored = {
        tensor.name.removeprefix("student."): torch.tensor(numpy_helper.to_array(tensor))
        for tensor in onnx.load(folder / files.NETWORK).graph.initializer
    }
    stored["features.weight"] = stored["features.rows"] * stored["features.scale"]
    for name, module in student.named_modules():
        if isinstance(module, nn.Linear):
            stored[f"{name}.weight"] = (stored[f"{name}.columns"] * stored[f"{name}.scale"]).T
    student.load_state_dict({name: stored[name] for name in student.state_dict()})
