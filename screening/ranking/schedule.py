"""When an order is learned again. Pages import this, so it does without NumPy."""

VOTES_PER_STEP = 50
LONGEST_STEP = 200


def votes_before_refit(votes: int) -> int:
    """After every vote at first, when each teaches most. Later, when the votes have grown by a fiftieth."""
    return max(1, min(votes // VOTES_PER_STEP, LONGEST_STEP))
