"""The training loop of every student."""

import logging
import random
from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn

from sequela.extractors.training.muon import Muon
from sequela.extractors.training.student import Encoder

log = logging.getLogger(__name__)

RATE = 2.5e-3
WARM_UP = 200
CHECKPOINTS = 8


def seeded_device(seed: int) -> tuple[torch.device, random.Random]:
    """The GPU if there is one, made ready for training."""
    torch.manual_seed(seed)
    torch.backends.cuda.enable_cudnn_sdp(False)  # It compiles a kernel for each new shape of batch.
    torch.set_float32_matmul_precision("high")
    return torch.device("cuda" if torch.cuda.is_available() else "cpu"), random.Random(seed)


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")


def optimise(
    student: Encoder,
    errors: Iterable[tuple[float, Tensor]],
    checkpoint: Callable[[float], None],
    *,
    more: Iterable[nn.Parameter] = (),
    rate: float = RATE,
    warm_up: int = WARM_UP,
) -> None:
    """Each error is worked out when it is asked for, and comes with the share of the course that is done after it."""
    parameters = [*student.train().parameters(), *more]
    matrices = [module.weight for module in student.blocks.modules() if isinstance(module, nn.Linear)]
    muon = Muon(matrices)
    others = [each for each in parameters if all(each is not matrix for matrix in matrices)]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    saved = 0
    for step, (done, error) in enumerate(errors, 1):
        now = adam.param_groups[0]["lr"] = rate * min(step / warm_up, 1, (1 - done) / 0.7 + 0.005)
        error.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(parameters, 1.0)
        muon.step(now)
        adam.step()
        for parameter in parameters:
            parameter.grad = None
        if int(done * CHECKPOINTS) > saved:
            saved = int(done * CHECKPOINTS)
            log.info("student: step %d, loss %.3f", step, error.item())
            checkpoint(done)
    student.eval()


def plain_weights(student: Encoder) -> dict[str, Tensor]:
    """As a fresh student loads them, in half precision."""
    weights = {name: value for name, value in student.state_dict().items() if not name.startswith("features.")}
    weights["features.weight"] = student.features.weight
    return {name: value.detach().half().cpu() for name, value in weights.items()}
