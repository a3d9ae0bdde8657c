import dj_database_url
import pytest

from benchmarks.scratch import with_database


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:p%2Fw@db.example.org:5433/real",
        "postgres:///real?host=/run/postgresql",
        "postgresql://db.example.org",
        "postgresql://db.example.org/real?sslmode=require&dbname=real&options=-c%20geqo%3Doff",
    ],
)
def test_the_benchmark_keeps_the_server_and_never_names_the_real_database(url):
    real, scratch = dj_database_url.parse(url), dj_database_url.parse(with_database(url, "scratch"))
    real.get("OPTIONS", {}).pop("dbname", None)
    assert scratch == real | {"NAME": "scratch"}


def test_a_url_of_another_kind_is_refused():
    with pytest.raises(SystemExit, match="must start with postgresql://"):
        with_database("sqlite:///real.sqlite3", "scratch")
