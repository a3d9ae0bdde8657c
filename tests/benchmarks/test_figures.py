from benchmarks.figures import Figure
from benchmarks.report import print_table


def test_a_target_is_judged_at_the_95th_percentile(capsys):
    print_table([Figure("Steady", [10] * 95 + [99] * 5, 25), Figure("Uneven", [10] * 94 + [99] * 6, 25)])
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in capsys.readouterr().out.splitlines()]
    assert rows[2:] == [
        ["Steady", "100", "10 ms", "10 ms", "25 ms", "met"],
        ["Uneven", "100", "10 ms", "99 ms", "25 ms", "MISSED"],
    ]
