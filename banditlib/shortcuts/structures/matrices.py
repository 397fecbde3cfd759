"""Products of small matrices. Compiled, a loop is far quicker than a call to BLAS."""

import numpy as np

from banditlib.compiling import compiled_as


def _add(target: np.ndarray, scale: float, x: np.ndarray) -> None:
    for i in range(len(x)):
        target[i] += scale * x[i]


@compiled_as(_add)
def add(target: np.ndarray, scale: float, x: np.ndarray) -> None:
    """Add a multiple of x to ``target``. Compiled, it makes no new array."""
    target += scale * x


def _square(matrix: np.ndarray, x: np.ndarray, out: np.ndarray) -> float:
    total = 0.0
    for i in range(len(x)):
        entry = 0.0
        for j in range(len(x)):
            entry += matrix[i, j] * x[j]
        out[i], total = entry, total + entry * x[i]
    return total


@compiled_as(_square)
def square(matrix: np.ndarray, x: np.ndarray, out: np.ndarray) -> float:
    """xᵀ × ``matrix`` × x. It leaves ``matrix`` × x in ``out``."""
    return float(np.matmul(matrix, x, out=out) @ x)


def absorb(inverse: np.ndarray, gain: np.ndarray, squared: float) -> None:
    """Make V⁻¹ into (V + x xᵀ)⁻¹, by Sherman and Morrison's formula, from V⁻¹ x and xᵀ V⁻¹ x."""
    scale = -1 / (1 + squared)
    for i in range(len(gain)):
        add(inverse[i], scale * gain[i], gain)
