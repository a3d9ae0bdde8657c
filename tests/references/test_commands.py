"""No test here may use the database, so each also shows that the commands need none."""

import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

RECORD = (
    "TY  - JOUR\nTI  - Predicting relapse in imaginary gardeners\nAU  - Fable, A.\nPY  - 2020\n"
    "JF  - Journal of Examples\nVL  - 3\nSP  - 10\nEP  - 19\nDO  - 10.5555/one\nER  - \n"
)


@pytest.fixture
def run(tmp_path):
    def run(command, *contents, output="out.csv"):
        paths = [tmp_path / f"in{number}.txt" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content)
        errors = StringIO()
        call_command(command, *map(str, paths), "--output", str(tmp_path / output), stdout=StringIO(), stderr=errors)
        return (tmp_path / output).read_text("utf-8-sig"), errors.getvalue()

    return run


def column(text, name):
    return [row[name] for row in csv.DictReader(StringIO(text))]


def test_own_identifiers_are_kept_and_other_records_get_free_numbers(run):
    text, errors = run("convert", RECORD * 2, "record_id,title\n1,Own\n")
    assert (column(text, "record_id"), errors) == (["2", "3", "1"], "")


def test_identifiers_that_clash_are_kept_and_reported(run):
    text, errors = run("convert", "record_id,title\n7,One\n", "record_id,title\n7,Two\n")
    assert column(text, "record_id") == ["7", "7"]
    assert "in1.txt: 1 of its record_id values, such as “7”" in errors


def test_the_extension_picks_ris(run):
    assert run("convert", "title\nOne\n", output="OUT.RIS")[0].startswith("TY  - JOUR\nTI  - One\n")


def test_damage_is_printed_with_its_file_and_position(run):
    text, errors = run("convert", RECORD.replace("ER  - \n", "") + RECORD)
    assert len(column(text, "title")) == 2
    assert "in0.txt: record 1, line 1: It has no ER line" in errors


def test_dedupe_writes_every_record_and_ignores_an_inputs_groups(run):
    text, _ = run("dedupe", RECORD * 2, "record_id,group_id,title\na,1,Soil of the moon\nb,1,Songs of whales\n")
    assert column(text, "group_id") == ["1", "1", "3", "4"]


@pytest.mark.parametrize("command", ["convert", "dedupe"])
@pytest.mark.parametrize(
    ("content", "cause"), [("%PDF-1.7", "in1.txt: This is a PDF"), (RECORD[:60], "cut short"), ("a,b\n1,2\n", "“a”")]
)
def test_bad_input_leaves_the_output_untouched(run, tmp_path, command, content, cause):
    (tmp_path / "out.csv").write_text("before")
    with pytest.raises(CommandError, match=cause):
        run(command, RECORD, content)
    assert (tmp_path / "out.csv").read_text() == "before"


@pytest.mark.parametrize(("output", "cause"), [("out.ris", "End the name in .csv"), ("no/out.csv", "no folder")])
def test_an_output_that_cannot_be_written_is_named(run, output, cause):
    with pytest.raises(CommandError, match=cause):
        run("dedupe", RECORD, output=output)


def test_an_input_is_never_overwritten(tmp_path):
    path = tmp_path / "search.ris"
    path.write_text(RECORD)
    with pytest.raises(CommandError, match="one of the files to read"):
        call_command("convert", str(path), "--output", str(path))
