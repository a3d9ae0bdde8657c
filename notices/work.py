"""What kind of work a task is."""

from enum import Enum

from consensus.progress import Task


class Work(Enum):
    """The kinds of task, the most pressing first."""

    DECIDE = "To decide", "For you to decide as third reviewer"
    SIGN = "To sign off", "To sign off"
    RECONCILE = "To reconcile", "To reconcile"
    FILL = "To fill in", "To fill in"

    def __init__(self, column: str, heading: str) -> None:
        self.column, self.heading = column, heading


# Any other verb opens a sheet or an outline. Each instrument brings its own.
_WORK = {
    "Decide": Work.DECIDE,
    "Sign off": Work.SIGN,
    "Confirm": Work.SIGN,
    "Reconcile": Work.RECONCILE,
    "Settle": Work.RECONCILE,
}


def work_of(task: Task) -> Work:
    return _WORK.get(task.verb, Work.FILL)
