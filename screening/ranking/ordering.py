"""From decisions to an order of reading."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from screening.ranking.features import Features, Floats
from screening.ranking.schedule import votes_before_refit

Doubles = NDArray[np.float64]

PENALTY = 4.0


def rank(features: Features, labels: Mapping[int, bool], among: Sequence[int], *, wanted: str = "") -> list[int]:
    """The rows `among`, likeliest first. Until something is included, those most like the text `wanted` lead."""
    scores = _scores(features, labels) if any(labels.values()) else features.likeness_to(wanted)
    rows = np.sort(np.array(among, int))
    order: list[int] = rows[np.argsort(-scores[rows], kind="stable")].tolist()
    return order


def replay(features: Features, included: Sequence[bool], start: Sequence[int]) -> list[int]:
    """The order in which one person would have read every row. A decision is looked at only once its row is read."""
    labels = {row: included[row] for row in start}
    unread = [row for row in range(len(included)) if row not in labels]
    while unread:
        order, step = rank(features, labels, unread), votes_before_refit(len(labels))
        labels |= {row: included[row] for row in order[:step]}
        unread = order[step:]
    return list(labels)


def _scores(features: Features, labels: Mapping[int, bool]) -> Floats:
    """Ridge regression on +1 and -1, in which the includes together weigh as much as the excludes.

    It is solved in its dual form, which has one unknown for each decision and not for each term.
    """
    rows = sorted(labels)
    included = np.array([labels[row] for row in rows])
    weights = np.where(included, max(1, (~included).sum() / included.sum()), 1)
    ridge = PENALTY * weights.mean() / weights
    terms, topics = features.terms[rows], features.topics[rows]

    def predict(duals: Doubles, their_terms: sparse.csr_array, their_topics: Floats) -> Floats:
        single = duals.astype(np.float32)  # Otherwise the matrices would be copied to match.
        scores: Floats = their_terms @ (terms.T @ single) + their_topics @ (topics.T @ single) + single.sum()
        return scores

    duals = _solve(
        lambda duals: predict(duals, terms, topics) + ridge * duals, np.where(included, 1.0, -1.0), 1 + ridge
    )
    return predict(duals, features.terms, features.topics)


def _solve(times: Callable[[Doubles], Doubles], target: Doubles, diagonal: Doubles) -> Doubles:
    """Preconditioned conjugate gradients. SciPy's would load a second BLAS, and 9 MiB, into the worker."""
    solution, residual, direction = np.zeros_like(target), target, target / diagonal
    for _ in range(100):
        if residual @ residual < 1e-6 * (target @ target):
            break
        change, size = times(direction), residual @ (residual / diagonal)
        step = size / (direction @ change)
        solution, residual = solution + step * direction, residual - step * change
        direction = residual / diagonal + residual @ (residual / diagonal) / size * direction
    return solution
