"""How much each estimate sways the pooled result."""

from collections.abc import Sequence

import numpy as np

from synthesis.statistics import reml
from synthesis.statistics.measures import Measure, Method
from synthesis.statistics.pooling import summarise
from synthesis.statistics.reml import Data, Effect
from synthesis.statistics.results import Summary


def leave_one_out(
    estimates: Sequence[Effect], measure: Measure, method: Method = Method.HARTUNG_KNAPP
) -> tuple[Summary, ...]:
    """A full refit without each estimate in turn. Empty with fewer than three, which would leave nothing to pool."""
    if len(estimates) < 3:
        return ()
    y, v, x = Data.of(estimates)
    others = (np.arange(len(y)) != omitted for omitted in range(len(y)))
    return tuple(summarise(reml.fit(Data(y[kept], v[kept], x[1:])), measure, method) for kept in others)
