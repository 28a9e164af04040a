"""Logistic regression on sparse and dense features together, by L-BFGS."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

STEPS = 250
HISTORY = 12


def fit(
    columns: Sequence[np.ndarray],
    values: Sequence[float],
    dense: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    penalty: float,
) -> tuple[np.ndarray, np.ndarray, float]:
    """The weights of the sparse columns, those of the dense ones, and the bias.

    Example `n` has `values[n]` in each of `columns[n]`, and the row `dense[n]`.
    """
    row = np.repeat(np.arange(len(columns)), [len(own) for own in columns])
    column, value = np.concatenate(columns), np.asarray(values)[row]
    width = column.max() + 1
    dense = np.hstack([dense, np.ones((len(dense), 1))]).astype(np.float32)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        scores = np.bincount(row, point[column] * value, len(dense))
        scores += dense @ point[width:].astype(np.float32)
        errors = weights * (0.5 + 0.5 * np.tanh(scores / 2) - labels)
        slope = [np.bincount(column, errors[row] * value), errors.astype(np.float32) @ dense]
        misfit = weights @ (np.logaddexp(0, scores) - labels * scores)
        return misfit + penalty / 2 * point @ point, np.concatenate(slope) + penalty * point

    best = _minimum(loss, np.zeros(width + dense.shape[1]))
    return best[:width], best[width:-1], float(best[-1])


def _minimum(loss: Callable[[np.ndarray], tuple], point: np.ndarray) -> np.ndarray:
    height, slope = loss(point)
    past: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=HISTORY)
    for _ in range(STEPS):
        step = -_direction(slope, past)
        while (there := loss(point + step))[0] > height + 1e-4 * slope @ step:
            step /= 2
        if height - there[0] < 1e-6 * height:
            break
        past.append((step, there[1] - slope))
        point, (height, slope) = point + step, there
    return point


def _direction(slope: np.ndarray, past: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    if not past:
        return slope / np.linalg.norm(slope)
    direction, shares = slope.copy(), []
    for step, change in reversed(past):
        shares.append(step @ direction / (step @ change))
        direction -= shares[-1] * change
    step, change = past[-1]
    direction *= step @ change / (change @ change)
    for (step, change), share in zip(past, reversed(shares), strict=True):
        direction += step * (share - change @ direction / (step @ change))
    return direction
