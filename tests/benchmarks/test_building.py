from benchmarks.review import building
from consensus.agreed import agreed_data
from consensus.models import Round
from consensus.reconciling import comparison_of
from consensus.storage import read


def test_work_stored_in_bulk_is_what_the_engine_would_have_agreed(db, monkeypatch):
    monkeypatch.setattr(building, "STUDIES", 4)
    monkeypatch.setattr(building, "NOT_BEGUN", 0)
    builder = building.Builder()
    builder.add_studies(scale=1)

    data = agreed_data(builder.cast.review)
    assert (len(data.studies), data.left_out("charms"), data.left_out("probast")) == (4, [], [])
    for round_ in Round.objects.all():
        comparison, stored = comparison_of(round_), read(None, round_.sheets.get(kind="agreed"))
        assert not any(topic.needs_pair for topic in comparison.topics.values())
        assert texts_of(stored) == texts_of(comparison.result)


def texts_of(content):
    rows = ((evaluation, row, cells) for evaluation, part in content.items() for row, cells in part.items())
    return {(*place, key): float_or(value.text) for *place, cells in rows for key, value in cells.items() if value.text}


def float_or(text):
    return float(text) if text.replace(".", "").isdigit() else text
