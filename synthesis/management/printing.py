"""The reports of `pool` as text for a terminal."""

from collections.abc import Iterator, Sequence

from synthesis.management.reports import Report

_LONGEST_LABEL = 40


def performance_lines(report: Report) -> Iterator[str]:
    measure = report["measure"]
    rows = [
        (_short(row["study"]), _with_limits(row, "estimate", "ci"), f"{row['weight']:5.1f}%", row["derivation"])
        for row in report["rows"]
    ]
    yield from _aligned([("Study", f"{measure.label} (95% CI)", "Weight", "Standard error"), *rows])
    if report["k"] > 1:
        prediction = _range(report, "prediction") if report["k"] > 2 else "needs three estimates"
        p = "< 0.001" if report["q_p"] < 0.001 else f"= {report['q_p']:.3f}"
        yield f"\n{report['k']} estimates: REML on the {measure.scale} scale, {report['method'].label} intervals"
        yield from _aligned(
            [
                (f"Pooled {measure.noun} (95% CI)", _with_limits(report, "estimate", "ci")),
                ("95% prediction interval", prediction),
                ("Tau-squared (95% CI)", _with_limits(report, "tau2", "tau2")),
                ("I-squared", f"{report['i2']:.1f}%"),
                ("Q", f"{report['q']:.2f} on {report['k'] - 1} df, P {p}"),
            ]
        )
    of_rows = [f"{_place(row)}: {remark}" for row in report["rows"] for remark in row["remarks"]]
    yield from _caveats([report], report["remarks"] + of_rows)


def accuracy_lines(reports: list[Report]) -> Iterator[str]:
    rows, remarks = [], []
    for report in reports:
        cutoff = "Not given" if report["cutoff"] is None else _short(str(report["cutoff"]))
        summaries = (_with_limits(report, name, f"{name}_ci") for name in ("sensitivity", "specificity"))
        rows.append((cutoff, str(report["k"]), *summaries))
        for remark in report["remarks"]:
            is_common = all(remark in other["remarks"] for other in reports)
            remarks.append(remark if is_common else f"Cut-off {cutoff}: {remark}")
    yield from _aligned([("Cut-off", "Studies", "Sensitivity (95% CI)", "Specificity (95% CI)"), *rows])
    yield from _caveats(reports, remarks)


def _caveats(reports: list[Report], remarks: list[str]) -> Iterator[str]:
    left_out = [f"{_place(row)}: {row['reason']}" for report in reports for row in report["left_out"]]
    for title, lines in (("Left out", left_out), ("Remarks", remarks)):
        if lines:
            yield f"\n{title}"
            yield from (f"- {line}" for line in dict.fromkeys(lines))
    if unused := reports[0]["unused_columns"]:
        yield f"\nColumns not used: {', '.join(map(_short, unused))}"


def _place(row: Report) -> str:
    place = f"Row {row['row']}"
    return place if row["study"] in ("", place) else f"{place}, {_short(row['study'])}"


def _short(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 3]}..."


def _number(figure: float) -> str:
    return f"{figure:z.3f}" if abs(figure) < 1e6 else f"{figure:.2e}"


def _range(report: Report, name: str) -> str:
    return f"{_number(report[f'{name}_lower'])} to {_number(report[f'{name}_upper'])}"


def _with_limits(report: Report, name: str, limits: str) -> str:
    return "not estimable" if report[name] is None else f"{_number(report[name])} ({_range(report, limits)})"


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
