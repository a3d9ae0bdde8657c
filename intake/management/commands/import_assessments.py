from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.utils.text import slugify

from consensus.choosing import choose_forms
from consensus.instrument import INSTRUMENTS
from exports.saving import Unwritable, save
from exports.text import counted
from intake.own_data import read_own_data
from intake.parcel import Parcel
from intake.reading.applying import apply
from intake.reading.book import read_book
from intake.reading.mapping import Mapping
from intake.reading.mapping_text import from_text, to_text
from intake.reading.proposing import propose, revise
from intake.reading.summary import summary
from intake.reading.targets import Forms, targets
from intake.storing import store
from intake.uploading import forms_on_offer
from references.readers.decoding import open_text
from references.readers.limits import MAX_FILE_BYTES
from references.readers.reading import Unreadable
from reviews.accounts import account_for, existing_account
from reviews.commands import DatabaseCommand
from reviews.models import Review, Role, User
from reviews.refusal import Refused
from reviews.setup import SLUG_LENGTH, create_review


class Command(DatabaseCommand):
    help = "Imports a spreadsheet of extractions or ratings, creating the review if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("review", metavar="REVIEW", help="the review's short name, as in its address")
        parser.add_argument("file", type=Path, metavar="FILE", help="an Excel, CSV or tab-separated file")
        parser.add_argument("--lead", required=True, metavar="EMAIL", help="a lead of the review, or of the new one")
        parser.add_argument("--mapping", type=Path, metavar="FILE", help="read the spreadsheet by this mapping")
        parser.add_argument("--write-mapping", type=Path, metavar="FILE", help="write the mapping, to be corrected")
        parser.add_argument("--reviewer", metavar="EMAIL", help="import as this person's sheets, and not as agreed")
        parser.add_argument("--dry-run", action="store_true", help="say what would be imported, and store nothing")

    def handle(self, *, review: str, file: Path, lead: str, dry_run: bool, **options: Any) -> None:
        found = _existing(review)
        usual_first = sorted(INSTRUMENTS.values(), key=lambda each: not each.is_usual)
        forms = forms_on_offer(found) if found else {each.form.key: each.form for each in usual_first}
        try:
            parcel = self._read(file, forms, options["mapping"], options["write_mapping"])
        except (Unreadable, Unwritable) as error:
            raise Refused(str(error)) from error
        except OSError as error:
            raise Refused(f"{error.filename} cannot be read: {error.strerror}.") from error
        with transaction.atomic():
            by = existing_account(lead) if found else account_for(lead)
            target = found or _create(review, by, parcel)
            reviewer = _reviewer(target, options["reviewer"], may_join=found is None)
            report = store(target, parcel, by=by, reviewer=reviewer)
            report.is_forecast = dry_run
            transaction.set_rollback(dry_run)
        self.stdout.write(str(report))
        if not dry_run:
            self.stdout.write(
                f"{'See' if found else 'Created'} {target.slug}: {settings.BASE_URL}{target.get_absolute_url()}"
            )
            for user in dict.fromkeys([] if found else filter(None, [by, reviewer])):
                if not user.has_usable_password():
                    call_command("invite", "--", user.email, stdout=self.stdout)

    def _read(self, file: Path, forms: Forms, corrected: Path | None, output: Path | None) -> Parcel:
        if output and output.resolve() == file.resolve():
            raise Refused("--write-mapping would overwrite the spreadsheet. Name another file, such as mapping.toml.")
        if file.stat().st_size > MAX_FILE_BYTES:
            raise Refused(f"{file.name} is larger than {MAX_FILE_BYTES // 10**6} MB. Import it in parts.")
        content = file.read_bytes()
        if parcel := read_own_data(file.name, content, forms):
            self.stdout.write("This is Concord's own data export, which needs no mapping.")
            return parcel
        book = read_book(file.name, content)
        mapping = revise(book, _mapping(corrected), forms) if corrected else propose(book, forms)
        self.stdout.write("\n".join(summary(mapping)))
        if output:
            save([to_text(mapping, targets(forms)).encode()], output)
            self.stdout.write(f"Wrote the mapping to {output}")
        if questions := mapping.open_questions:
            codes = ", ".join(f"“{question.value}”" for question in questions)
            path = output or corrected
            first = "" if output else f"Run this again with --write-mapping {path or 'mapping.toml'}. "
            raise Refused(
                f"Nothing was stored, because {counted(len(questions), 'code')} could mean several things: {codes}. "
                f"{first}Fill in each “answer” in that file, and then run it with --mapping {path or 'mapping.toml'}."
            )
        return apply(book, mapping, forms)


def _mapping(path: Path) -> Mapping:
    with open_text(path) as text:
        return from_text(text.read())


def _existing(name: str) -> Review | None:
    slug = slugify(name)
    if not slug.strip("-_") or len(slug) > SLUG_LENGTH:
        raise Refused(f"“{name}” cannot name a review. Use up to {SLUG_LENGTH} letters, digits and hyphens.")
    review = Review.objects.filter(slug__iexact=slug).first()
    if review and review.deleted_at:
        raise Refused(f"The review “{review.slug}” is deleted. Restore it, or choose another name.")
    return review


def _create(name: str, lead: User, parcel: Parcel) -> Review:
    review = create_review(lead=lead, title=name.strip(), slug=name)
    if keys := [key for key in INSTRUMENTS if key in {*parcel.form_keys, *(form.key for form in parcel.definitions)}]:
        choose_forms(review, keys, by=lead)
    return review


def _reviewer(review: Review, email: str | None, *, may_join: bool) -> User | None:
    """Whoever runs the command can name a new review's team, as they name its lead."""
    if email is None:
        return None
    user = account_for(email) if may_join else existing_account(email)
    if may_join:
        review.members.get_or_create(user=user, defaults={"role": Role.REVIEWER})
    return user
