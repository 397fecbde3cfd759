"""Sums over small arrays. In Python NumPy is far the quicker, and in compiled code a loop."""

import numpy as np

from banditlib.compiling import compiled_as


def _add(target: np.ndarray, scale: float, x: np.ndarray) -> None:
    for i in range(len(x)):
        target[i] += scale * x[i]


@compiled_as(_add)
def add(target: np.ndarray, scale: float, x: np.ndarray) -> None:
    """Add a multiple of x to ``target``. Compiled, it makes no new array."""
    target += scale * x


def _products(matrix: np.ndarray, x: np.ndarray, y: np.ndarray, out: np.ndarray) -> tuple:
    with_x, with_y = 0.0, 0.0
    for i in range(len(x)):
        entry = 0.0
        for j in range(len(x)):
            entry += matrix[i, j] * x[j]
        out[i], with_x, with_y = entry, with_x + entry * x[i], with_y + entry * y[i]
    return with_x, with_y


@compiled_as(_products)
def products(matrix: np.ndarray, x: np.ndarray, y: np.ndarray, out: np.ndarray) -> tuple:
    """xᵀ M x and yᵀ M x, for the ``matrix`` M. It leaves M x in ``out``."""
    np.matmul(matrix, x, out=out)
    return float(out @ x), float(out @ y)


def square(matrix: np.ndarray, x: np.ndarray, out: np.ndarray) -> float:
    """The first of those alone."""
    return products(matrix, x, x, out)[0]


def _overwrite(target: np.ndarray, values: np.ndarray) -> bool:
    changes = 0
    for i in range(len(values)):
        changes, target[i] = changes + (target[i] != values[i]), values[i]
    return changes > 0


@compiled_as(_overwrite)
def overwrite(target: np.ndarray, values: np.ndarray) -> bool:
    """Copy ``values`` into ``target``, and say whether that changed it."""
    changed, target[:] = bool((target != values).any()), values
    return changed


def _largest(values: np.ndarray, among: np.ndarray) -> float:
    best = -np.inf
    for i in range(len(values)):
        best = max(best, values[i] if among[i] else -np.inf)
    return best


@compiled_as(_largest)
def largest(values: np.ndarray, among: np.ndarray) -> float:
    """The largest of the ``values`` where ``among`` is True."""
    return float(values[among].max())


def _absorb(inverse: np.ndarray, gain: np.ndarray, squared: float) -> None:
    scale = -1 / (1 + squared)
    for i in range(len(gain)):
        add(inverse[i], scale * gain[i], gain)


@compiled_as(_absorb)
def absorb(inverse: np.ndarray, gain: np.ndarray, squared: float) -> None:
    """Make V⁻¹ into (V + x xᵀ)⁻¹, by Sherman and Morrison's formula, from V⁻¹ x and xᵀ V⁻¹ x."""
    inverse += np.outer(-1 / (1 + squared) * gain, gain)
