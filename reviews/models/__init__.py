from reviews.models.accounts import User
from reviews.models.invitations import Invitation
from reviews.models.jobs import Job, Routine
from reviews.models.teams import Event, Member, Review, Role

__all__ = ["Event", "Invitation", "Job", "Member", "Review", "Role", "Routine", "User"]
