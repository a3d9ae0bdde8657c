from consensus.agreed import agreed_data
from consensus.values import rows_of
from reviewapp.examples.accuracy import add_accuracy_review
from tests.cast import client_of, person


def test_each_studys_tables_count_the_same_people_and_its_analysis_opens(db):
    lead = person("Lead")
    review = add_accuracy_review(lead)
    data = agreed_data(review)
    assert data.left_out("accuracy") == data.left_out("quadas2") == []
    for study in data.studies:
        tables = rows_of(study.evaluations[0].forms["accuracy"].values, "tables").values()
        totals = {(row["tp"].number + row["fn"].number, row["fp"].number + row["tn"].number) for row in tables}
        assert len(totals) == 1, study.label
    assert "Jetty 2023 (fictional)" in client_of(lead).get(review.analyses.get().get_absolute_url()).text
