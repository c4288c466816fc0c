"""Muon (Jordan and others, 2024): momentum, made orthogonal before it is applied.

torch.optim.Muon goes matrix by matrix, and with ones this small its kernel launches outlast the rest of a step.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
DECAY = 0.05


def _orthogonal(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps, which bring every singular value near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    result: Tensor = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        square = result @ result.mT
        result = torch.baddbmm(
            result, torch.baddbmm(square, square, square, beta=-4.775, alpha=2.0315), result, beta=3.4445
        )
    return result


class Muon:
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        self._groups = [(group, torch.zeros_like(torch.stack(group))) for group in by_shape.values()]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Updates are scaled to the size of AdamW's, so that one `rate` serves both."""
        for matrices, momentum in self._groups:
            gradients = torch.stack([matrix.grad for matrix in matrices if matrix.grad is not None])
            momentum.lerp_(gradients, 1 - MOMENTUM)
            updates = _orthogonal(gradients.lerp(momentum, MOMENTUM)).contiguous()
            torch._foreach_mul_(matrices, 1 - rate * DECAY)
            torch._foreach_add_(matrices, updates.unbind(), alpha=-rate * 0.2 * max(updates.shape[1:]) ** 0.5)
