from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus.parsing import Ambiguous, Unreadable
from consensus.printed import Percent, Printed, read_estimate

AUC = Printed("0.72", "0.69", "0.76")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        *((typed, AUC) for typed in ["0.72 (0.69–0.76)", "0,72 [0,69; 0,76]", "0·72 (0·69\u2009–\u20090·76)†"]),
        *((typed, AUC) for typed in ["0.72ᵃ (.69, .76)b", "0.72 0.69-0.76", "0.72 (0.69,0.76)", "0.72\n(0.69 -0.76)"]),
        ("95% CI: 0.69 to 0.76", Printed("", "0.69", "0.76", "95")),
        ("0.72, 90% CI [0.69, 0.76]", AUC._replace(level="90")),
        ("−0.5 (−0.9–−0.1)", Printed("-0.5", "-0.9", "-0.1")),
        ("AUC = 0.72", Printed("0.72", name="AUC")),
        ("0.72 (SE 0.02)", Printed("0.72", se="0.02")),
        ("0.72 (SE 0.02; 95% CI 0.69-0.76)", AUC._replace(se="0.02", level="95")),
        ("OR, 1.5; 95% CI, 1.2-1.9; P < .001", Printed("1.5", "1.2", "1.9", "95", p="<0.001", name="OR")),
        ("1,234 (0,987–1,543)", Printed("1.234", "0.987", "1.543")),
        ("1\u2009234.5", Printed("1234.5")),
        ("1.2 × 10⁻³", Printed("1.2e-3")),
    ],
)
def test_an_estimate_is_read_as_papers_print_it(typed, printed):
    assert read_estimate(typed) == printed


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("1,234", ["1234", "1.234"]),
        *((typed, ["0.72 (SE 0.02)", "0.72 (SD 0.02)", "0.72"]) for typed in ["0.72 (0.02)", "0.72 ± 0.02"]),
        ("0.72 (0,69,0,76)", ["0.72 (0.69 to 0.76)"]),
        ("-0.5 (-0.9 -0.1)", ["-0.5 (-0.9 to 0.1)", "-0.5 (-0.9 to -0.1)"]),
        ("5 (IQR 3–8)", ["5"]),
        ("89%", ["0.89", "89"]),
    ],
)
def test_what_reads_in_two_ways_is_asked_about(typed, readings):
    with pytest.raises(Ambiguous) as doubt:
        read_estimate(typed)
    assert doubt.value.readings == readings


@pytest.mark.parametrize(
    "typed", ["<0.5", "below 0.5", "Table 2", "12/40", "1 2", "10²", "0.89 (85–93%)", "NaN", "SE", "()"]
)
def test_what_is_no_estimate_is_refused(typed):
    with pytest.raises(Unreadable):
        read_estimate(typed, Percent.AS_PROPORTION)


@given(
    st.lists(st.integers(-9999, 9999), min_size=3, max_size=3),
    st.sampled_from(".,·"),
    st.sampled_from("-−–"),
    st.sampled_from(["–", "-", " – ", " to ", "; ", ", "]),
    st.sampled_from(["{} ({})", "{} [{}]*", "{} (95% CI {})", "β = {}, 95% CI: {}", "{}\u2009({})"]),
)
def test_any_house_style_gives_the_same_figures(hundredths, point, minus, between, layout):
    lower, value, upper = (f"{Decimal(each).scaleb(-2):f}" for each in sorted(hundredths))
    low, middle, high = (each.replace(".", point).replace("-", minus) for each in (lower, value, upper))
    assert read_estimate(layout.format(middle, low + between + high))[:3] == (value, lower, upper)


@given(st.lists(st.sampled_from([*"0159.,-–()[]%±;* e", "CI", "SE ", "p<", " to ", "1,234", "0.5", "٣"]), max_size=12))
def test_anything_is_refused_or_read_and_every_reading_that_is_offered_reads_back_unchanged(pieces):
    try:
        readings = [str(read_estimate("".join(pieces)))]
    except Ambiguous as doubt:
        readings = doubt.readings
    except Unreadable:
        return
    assert [str(read_estimate(each)) for each in readings] == readings
