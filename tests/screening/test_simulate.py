import csv

import pytest
from django.core.management import CommandError, call_command

from screening.ranking.finished import read_screening
from screening.ranking.recall import read_to_find
from tests.screening.topical import is_model, text

HEADER = "record_id,title,abstract,included\n"


def finished(yes="1", no="0"):
    return HEADER + "".join(f"r{n},{','.join(text(n))},{yes if is_model(n) else no}\n" for n in range(20))


@pytest.fixture
def simulate(tmp_path):
    def run(content, include="r4", exclude="r0", output="order.csv"):
        if content is not None:
            (tmp_path / "in.csv").write_text(content, encoding="utf-8")
        options = {"include": include, "exclude": exclude, "output": tmp_path / output}
        call_command("simulate", tmp_path / "in.csv", **options)
        return (tmp_path / output).read_text().split()

    return run


def test_it_writes_every_record_in_reading_order_without_a_database(simulate, capsys):
    heading, *order = simulate(finished())
    assert (heading, order[:2], set(order[2:5])) == ("record_id", ["r4", "r0"], {"r9", "r14", "r19"})
    assert sorted(order) == sorted(f"r{n}" for n in range(20))
    assert "in the first 5 (25.0%)" in capsys.readouterr().out


@pytest.mark.parametrize("spelling", [("Yes", "no"), ("TRUE", "FALSE"), ("1.0", "0.0"), (" Included", "excluded ")])
def test_decisions_may_be_spelled_in_the_usual_ways(simulate, spelling):
    assert simulate(finished(*spelling)) == simulate(finished())


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_order(simulate):
    saved = "My screening\n\n" + finished().replace(",", ";").replace("record_id", "Record ID")
    assert simulate(saved) == simulate(finished())


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, {}, "cannot be read"),
        ("", {}, "empty"),
        (HEADER, {}, "no records"),
        (finished().replace("included", "notes"), {}, "No column is headed “included”"),
        (finished() + "r3,A,B,1\n", {}, "Rows 5 and 22 have the same record_id"),
        (finished() + ",A,B,1\n", {}, "Row 22 has no record_id"),
        (finished() + "x,A,B,\n", {}, "Row 22: “included” is empty"),
        (finished() + "x,A,B,-1\n", {}, "Row 22: “included” is “-1”"),
        (finished() + "x,A,B,C,1\n", {}, "Row 22: It has 5 cells"),
        (finished(), {"include": "r99"}, "no record has the record_id “r99”"),
        (finished(), {"include": "r1"}, "“r1” is not included"),
        (finished(), {"exclude": "r4"}, "“r4” is not excluded"),
        (finished(), {"output": "in.csv"}, "is the file to read"),
        (finished(), {"output": "order.ris"}, "End the name in .csv"),
        (finished(), {"output": "absent/order.csv"}, "there is no folder"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_is_refused_with_its_cause(simulate, tmp_path, content, options, message):
    with pytest.raises(CommandError, match=message):
        simulate(content, **options)
    assert not (tmp_path / "order.csv").exists()


def test_it_reads_less_of_the_published_reviews_than_asreview(simulate, shared):
    folder, ours, theirs = shared / "data" / "screening", 0, 0
    runs = csv.DictReader((folder / "asreview-baseline.csv").read_text().splitlines())
    for name, run in {run["set"]: run for run in runs}.items():
        path = folder / f"{name}.csv"
        included = {each.record_id: each.included for each in read_screening(path)}
        _, *order = simulate(path.read_text(encoding="utf-8"), run["prior_included"], run["prior_excluded"])
        ours += read_to_find([included[each] for each in order]) / len(order)
        theirs += float(run["frac_95"])
    assert ours < theirs
