"""What pooling gives, as plain values that can be stored, and read without loading numpy."""

from msgspec import Struct

from synthesis.statistics.measures import Limits, Measure, Method


class Summary(Struct, frozen=True, kw_only=True):
    """`y`, `se` and `tau2` are on the scale of pooling. `estimate` and the intervals are back-transformed."""

    measure: Measure
    method: Method
    k: int  # With 1, the figures are that study's own.
    y: float
    se: float
    estimate: float
    ci: Limits
    prediction: Limits | None  # From three estimates.
    tau2: float
    i2: float  # Percent.
    q: float  # On k − 1 degrees of freedom.
    q_p: float
    wald_se: float
    is_truncated: bool  # The Hartung-Knapp factor was 0 and is taken as 1: metafor's test="adhoc".
    remarks: tuple[str, ...]  # Sentences to show beside the result.


class Pooled(Summary, frozen=True, kw_only=True):
    tau2_ci: Limits | None  # From two estimates.
    weights: tuple[float, ...]  # Percent, in the order given.


class NotEstimable(Struct, frozen=True):
    reason: str  # A sentence.


class Test(Struct, frozen=True):
    name: str  # "Q" (chi-square), "F", "t" or "z".
    statistic: float
    df: tuple[int, ...]
    p: float


class Coefficient(Struct, frozen=True, kw_only=True):
    """On the scale of pooling."""

    moderator: str  # Empty for the intercept.
    level: str  # Empty for a number.
    reference: str  # The level that it is compared with.
    estimate: float
    se: float
    ci: Limits
    test: Test

    @property
    def label(self) -> str:
        return (
            f"{self.moderator}: {self.level} against {self.reference}" if self.level else self.moderator or "Intercept"
        )


class Regression(Struct, frozen=True, kw_only=True):
    k: int
    missing: tuple[int, ...]  # Positions of the estimates that lack a moderator.
    coefficients: tuple[Coefficient, ...]  # The intercept is first.
    omnibus: Test
    tau2: float  # With `i2` and `q`, of what the moderators leave unexplained.
    i2: float
    q: Test
    r2: float  # Percent.
    remarks: tuple[str, ...]


class Subgroup(Struct, frozen=True):
    level: str
    members: tuple[int, ...]  # Positions among the estimates.
    pooled: Pooled | None  # None with fewer than the minimum.


class Subgroups(Struct, frozen=True, kw_only=True):
    groups: tuple[Subgroup, ...]
    missing: tuple[int, ...]  # Positions of the estimates that have no level.
    between: Test | None  # Needs two pooled groups.
    remarks: tuple[str, ...]


class Asymmetry(Struct, frozen=True, kw_only=True):
    """The line y = intercept + slope × se, on the scale of pooling, and the test of its slope."""

    intercept: float
    slope: float
    test: Test
    remarks: tuple[str, ...]
