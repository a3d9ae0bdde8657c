import pytest

from consensus.estimates import fill
from consensus.parsing import Ambiguous, Unreadable
from consensus.pasted_columns import Target
from consensus.pasted_rows import Reading
from consensus.pasted_table import read_grid
from consensus.printed import Percent, Printed, read_estimate
from extraction.charms import CHARMS

TARGETS = [Target(CHARMS, section) for section in CHARMS.sections if section.repeats]


def drafts_of(text, heading="OR"):
    target = next(each for each in TARGETS if each.heads_figures(heading))
    grid = read_grid(text, lambda each: bool(target.role_headed(each)), target.heads_figures)
    header, body = (grid[0], grid[1:]) if target.has_header(grid) else ([""] * len(grid[0]), grid)
    return Reading(target, header, target.guess(header, body), {}, {}).drafts(body)


def stored(text):
    taken = [each for each in drafts_of(text) if each.is_taken]
    assert not any(each.problems for each in taken)
    return [" ".join(v.text for key, v in each.cells.items() if not CHARMS.items[key].options) for each in taken]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Predictor B SE\nAge − 0.12 0.05\nEpisodes 0.50 0.10", ["Age -0.12 0.05", "Episodes 0.50 0.10"]),
        ("Predictor B SE\nAge – 0.12 0.05", ["Age -0.12 0.05"]),
        ("Age – 0.12 0.05", []),
        ("Predictor B SE P\nAge – 0.12 0.05\nSex 0.5 0.1 0.2", ["Sex 0.5 0.1 0.2"]),
        ("Predictor B 95% CI\nAge − 0.12 − 0.2 to − 0.1", ["Age -0.12 -0.2 -0.1"]),
        ("Predictor HR 95% CI P\nAge 1.02 1.00 - 1.04 0.03", ["Age 1.02 1.00 1.04 0.03"]),
        ("Predictor B SE\nAge 3 0.12 0.05\nSex 0.5 0.1", ["Sex 0.5 0.1"]),
        ("Predictor\tB\n1.00\t0.2\nSex\t0.5", ["Sex 0.5"]),
        ("Variable\tOR\t95% CI\t\tP\nAge\t1.02\t1.00\t1.04\t0.03", ["Age 1.02 1.00 1.04 0.03"]),
        ("Variable\tOR\t95% CI\tP\nAge\t1.02\t1.00\t1.04\t0.03", ["Age 1.02 1.00 1.04 0.03"]),
        ("Variable\tUnadjusted OR\tP\tAdjusted OR\tP\nAge\t1.5\t0.01\t1.2\t0.04", ["Age 1.2 0.04"]),
        ("\tUnivariable\t\tMultivariable\nVariable\tOR\tP\tOR\tP\nAge\t1.5\t0.01\t1.2\t0.04", ["Age 1.2 0.04"]),
        ("Univariable Multivariable\nVariable OR P OR P\nAge 1.5 0.01 1.2 0.04", ["Age 1.2 0.04"]),
    ],
)
def test_a_table_gives_the_figures_that_were_printed_or_holds_the_line_back(text, rows):
    assert stored(text) == rows


def test_taking_the_adjusted_figures_is_said():
    assert "adjusted figures" in drafts_of("Variable\tCrude OR\tAdjusted OR\nAge\t1.5\t1.2")[0].remarks[-1]


@pytest.mark.parametrize("text", ["Model\tAUC (SD)\nLasso\t0.72 (0.02)", "Model Mean AUC (SD)\nLasso 0.72 ± 0.02"])
def test_a_value_with_an_sd_that_has_no_place_is_offered_alone(text):
    assert [each.readings for each in drafts_of(text, "AUC")[0].questions] == [["0.72"]]


def test_a_percentage_before_ci_is_the_estimate_unless_it_could_be_the_level():
    assert read_estimate("88% CI 80%-92%", Percent.KEEP) == Printed("88", "80", "92")
    with pytest.raises(Ambiguous) as doubt:
        read_estimate("95% CI 92%-98%", Percent.KEEP)
    assert [read_estimate(each).value for each in doubt.value.readings] == ["", "95"]


@pytest.mark.parametrize("typed", ["262 (54.1%)", "262/484 (54.1%)", "54.1% (n = 262)"])
def test_a_percentage_is_taken_from_beside_its_count(typed):
    assert fill(CHARMS, CHARMS.items["female_percent"], typed, {}).texts == {"female_percent": "54.1"}


def test_an_age_may_say_years_but_no_other_unit():
    age = CHARMS.items["age_mean"]
    with pytest.raises(Ambiguous) as doubt:
        fill(CHARMS, age, "34.0 ± 13.3 years", {})
    assert fill(CHARMS, age, doubt.value.readings[0], {}).texts == {"age_mean": "34.0", "age_sd": "13.3"}
    with pytest.raises(Unreadable):
        fill(CHARMS, age, "34 months", {})
