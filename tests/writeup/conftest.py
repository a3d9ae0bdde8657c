import pytest

from consensus.assigning import assign
from consensus.importing import import_agreed
from consensus.modes import Mode, Team
from consensus.saving import save_answer
from consensus.submitting import submit
from consensus.values import RowId, given
from probast.definition import PROBAST
from tests.writeup.agreed import DEV, VAL, ratings


@pytest.fixture
def add_study(cast):
    """Adds a study with an evaluation of each given kind, rated Low throughout unless it is still to be appraised."""

    def add(label, *kinds, is_agreed=True):
        study = cast.review.studies.create(label=label)
        model = cast.review.prediction_models.create(name=f"{label} score")
        evaluations = [study.evaluations.create(model=model, kind=kind) for kind in kinds]
        if is_agreed:
            import_agreed(study, "probast", {each.pk: ratings().values for each in evaluations}, by=cast.lead)
        return study

    return add


@pytest.fixture
def appraised(cast, add_study):
    add_study("Müller 2020", DEV, VAL)
    add_study("Pending 2021", DEV, is_agreed=False)
    return cast.review


@pytest.fixture
def submit_as(cast, add_study):
    """Has Ann or Bob submit a blind appraisal, with a rationale that says whose it is."""
    study = add_study("Blind 2022", DEV, is_agreed=False)
    assignment = assign(study, "probast", Team(Mode.DUAL, cast.ann, cast.bob, cast.third), by=cast.lead)
    evaluation = study.evaluations.get().pk

    def run(person):
        sheet = assignment.rounds.get().sheets.get(author=person)
        answers = {item.key: item.options[0].code for item in PROBAST.items_for(DEV) if not item.optional}
        for key, text in (answers | {"d1_rob_why": f"Written by {person.email}"}).items():
            row = RowId(PROBAST.section_of[key].key)
            save_answer(sheet, by=person, evaluation=evaluation, row=row, key=key, value=given(text), version=0)
        submit(sheet, by=person)

    return run
