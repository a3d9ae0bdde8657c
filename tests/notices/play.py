from notices.models import NEVER, Notice, Watch
from notices.watching import refresh_notices
from tests.consensus.play import give, hand_in, make_study


def refresh():
    """As the worker does, once every review has had its rest."""
    Watch.objects.update(rests_until=NEVER)
    refresh_notices()


def told(user):
    """The third pass is the first that sees no change, so the next act has to be noticed for itself."""
    for _ in range(3):
        refresh()
    return sorted(map(str, Notice.objects.of(user)))


def assigned(cast, label="Fictional 2020"):
    study, (evaluation,) = make_study(cast, label)
    return give(cast, study, "probast"), evaluation


def differing(cast):
    assignment, evaluation = assigned(cast)
    hand_in(assignment, cast.ann, evaluation, q1_1="yes")
    hand_in(assignment, cast.bob, evaluation, q1_1="no")
    return assignment, evaluation
