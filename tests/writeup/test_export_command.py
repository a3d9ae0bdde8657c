import pytest
from django.core.management import CommandError, call_command, load_command_class

from tests.cast import client_of
from writeup.catalogue import EXPORTS


def export(*arguments, output):
    call_command("export", *arguments, "--output", str(output))


def test_the_command_writes_what_the_page_downloads_and_prints_the_notes_that_csv_lacks(
    cast, appraised, tmp_path, capsys
):
    export("trial-run", "risk-of-bias", output=tmp_path / "table.CSV")
    download = client_of(cast.lead).get("/r/trial-run/tables/risk-of-bias.csv")
    assert (tmp_path / "table.CSV").read_bytes() == download.content
    assert download.content.decode("utf-8-sig").startswith("Study,Müller 2020,Müller 2020\r\nType of study,Dev,Val")
    assert "PROBAST is not agreed yet: Pending 2021." in capsys.readouterr().err


def test_a_format_that_holds_its_notes_prints_only_what_is_incomplete(appraised, tmp_path, capsys):
    export("trial-run", "risk-of-bias", output=tmp_path / "table.html")
    assert "not agreed yet: Pending 2021." in (tmp_path / "table.html").read_text("utf-8")
    assert capsys.readouterr().err == "Left out, because PROBAST is not agreed yet: Pending 2021.\n"


@pytest.mark.parametrize(
    ("arguments", "name", "message"),
    [
        (["elsewhere", "data"], "a.csv", "no review called “elsewhere”. The reviews are: trial-run"),
        (["trial-run", "bias"], "a.csv", "no table called “bias”. The tables are: .*risk-of-bias, "),
        (["trial-run", "data"], "a.pdf", "End the name in .xlsx, .zip or .csv"),
        (["trial-run", "data"], "absent/a.csv", "there is no folder"),
        (["trial-run", "risk-of-bias", "--reviewer", "ann@example.org"], "a.csv", "only with the table called data"),
        (["trial-run", "data", "--reviewer", "outsider@example.org"], "a.csv", "Nobody in this review's team"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(cast, tmp_path, arguments, name, message):
    with pytest.raises(CommandError, match=message):
        export(*arguments, output=tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_failed_write_leaves_nothing_behind(cast, tmp_path):
    (tmp_path / "taken.csv").mkdir()
    with pytest.raises(CommandError, match="cannot be written"):
        export("trial-run", "data", output=tmp_path / "taken.csv")
    assert [path.name for path in tmp_path.rglob("*")] == ["taken.csv"]


def test_a_reviewers_own_answers_are_refused_while_blind(cast, submit_as, tmp_path):
    arguments = "trial-run", "data", "--reviewer", "Ann@Example.org"
    submit_as(cast.ann)
    with pytest.raises(CommandError, match="no revealed answers"):
        export(*arguments, output=tmp_path / "ann.csv")
    submit_as(cast.bob)
    export(*arguments, output=tmp_path / "ann.csv")
    assert "Written by ann@" in (tmp_path / "ann.csv").read_text("utf-8-sig")


def test_help_lists_the_tables():
    text = load_command_class("writeup", "export").create_parser("concord", "export").format_help()
    assert all(f"\n  {name} " in text for name in EXPORTS)
