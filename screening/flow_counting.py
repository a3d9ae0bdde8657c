"""Counting a review's PRISMA boxes from what is stored, and finding the records in each."""

from collections import Counter, defaultdict
from typing import NamedTuple

import msgspec
from django.db.models import Count, Q, QuerySet

from references.counts import record_counts
from references.models import Record
from references.models.searches import Arm
from reviews.models import Review
from screening.flow import ArmCounts, Box, Flow, Source
from screening.flow_typed import Typed, with_typed
from screening.models import Case, FlowSettings
from screening.rules import Choice, Stage
from studies.excluding import NO_REPORT
from studies.models import Study
from studies.names import fold, tidy

NO_REASON = "Reason not recorded"
_BOXES = {
    "": Box.REPORTS_WAITING,
    Choice.NOT_RETRIEVED: Box.NOT_RETRIEVED,
    Choice.EXCLUDE: Box.EXCLUDED,
    Choice.ONGOING: Box.ONGOING,
    Choice.AWAITING: Box.AWAITING,
}


class Fate(NamedTuple):
    """Where one report is counted."""

    report: int | None
    box: Box
    reason: str = ""
    study: int | None = None  # If it was excluded with this study, during extraction.
    record: int | None = None  # None for one that was added by hand.
    is_other: bool = False  # Found by other methods.
    how: str = ""


class Fates(NamedTuple):
    reports: list[Fate]
    reasons: list[str]  # The protocol's, in order.
    studies_of: dict[int | None, list[Study]]


def fates_of(review: Review) -> Fates:
    """A report that has a full-text case counts by it. Only a report with none counts as added by hand."""
    labels = dict(review.reasons.values_list("pk", "label"))
    spelling = {fold(label): label for label in labels.values()}
    studies, studies_of = review.studies.in_bulk(), defaultdict[int | None, list[Study]](list)
    links = Study.reports.through.objects.filter(study__review=review).order_by("study")
    for report, study in links.values_list("report", "study"):
        if study in studies:
            studies_of[report].append(studies[study])

    def by_its_studies(report: int | None) -> Fate:
        if any(not each.excluded_at for each in studies_of[report]):
            return Fate(report, Box.INCLUDED)
        for each in studies_of[report]:
            if each.exclusion_reason != NO_REPORT:
                reason = tidy(each.exclusion_reason) or NO_REASON
                return Fate(report, Box.EXCLUDED, spelling.setdefault(fold(reason), reason), each.pk)
        return Fate(report, Box.UNLINKED)

    fates, cases = [], Case.objects.at(review, Stage.FULL_TEXTS).order_by("record")
    columns = cases.values_list("report", "record", "record__search__arm", "outcome", "reason", "how")
    for report, record, arm, outcome, reason, how in columns:
        if outcome == Choice.INCLUDE:
            fate = by_its_studies(report)
        else:
            fate = Fate(report, _BOXES[outcome], labels.get(reason, NO_REASON) if outcome == Choice.EXCLUDE else "")
        fates.append(fate._replace(record=record, is_other=arm == Arm.OTHER, how=how))
    screened = {each.report for each in fates}
    by_hand = [by_its_studies(report) for report in list(studies_of) if report not in screened]
    return Fates(fates + [each for each in by_hand if each.box is not Box.UNLINKED], [*labels.values()], studies_of)


def settings_of(review: Review) -> FlowSettings:
    return FlowSettings.objects.filter(review=review).first() or FlowSettings(review=review)


def typed_of(settings: FlowSettings) -> Typed | None:
    return msgspec.convert(settings.typed, Typed) if settings.typed else None


def flow_of(review: Review) -> Flow:
    settings = settings_of(review)
    stored, typed = stored_flow(review, has_one_arm=settings.has_one_arm), typed_of(settings)
    return with_typed(stored, typed, has_one_arm=settings.has_one_arm) if typed else stored


def stored_flow(review: Review, *, has_one_arm: bool) -> Flow:
    """Later stages are read first, so that work done meanwhile shows as waiting."""
    fates = fates_of(review)
    main, other = ArmCounts(), ArmCounts()
    flow = Flow([main, other])
    _count_reports(flow, fates)
    _count_studies(flow, review, fates)

    titles = Case.objects.at(review, Stage.ABSTRACTS).exclude(outcome="")
    is_excluded, is_imported = Q(outcome=Choice.EXCLUDE), Q(how=Case.How.IMPORTED)
    totals = titles.aggregate(excluded=Count("pk", filter=is_excluded), imported=Count("pk", filter=is_imported))
    flow.imported[Box.SCREENED] = totals["imported"]
    others = Record.objects.filter(search__in=review.searches.imported().filter(arm=Arm.OTHER).values("pk"))
    other.records_excluded = titles.filter(is_excluded, record__in=others.values("pk")).count()
    main.records_excluded = totals["excluded"] - other.records_excluded

    counts = record_counts(review)
    for source, searches in sources_of(review).items():
        arm = other if source.kind == Arm.OTHER else main
        arm.sources[source] = sum(counts.found[pk] for pk in searches)
        arm.duplicates += sum(counts.duplicates[pk] for pk in searches)
    if has_one_arm or not other.identified:
        flow.arms = [main + other]
    places = {label: place for place, label in enumerate(fates.reasons)}
    for arm in flow.arms:
        arm.reasons = Counter(dict(sorted(arm.reasons.items(), key=lambda each: places.get(each[0], len(places)))))
    return flow


def _count_reports(flow: Flow, fates: Fates) -> None:
    for fate in fates.reports:
        arm = flow.arms[fate.is_other] if fate.record else flow.by_hand
        arm.sought += 1
        if fate.box is Box.EXCLUDED:
            arm.reasons[fate.reason] += 1
        elif fate.box is not Box.REPORTS_WAITING:
            setattr(arm, fate.box, arm[fate.box] + 1)
        if fate.study:
            flow.late[fate.reason] += 1
        flow.imported[Box.SOUGHT] += fate.how == Case.How.IMPORTED


def _count_studies(flow: Flow, review: Review, fates: Fates) -> None:
    screened = [each.report for each in fates.reports if each.record and each.box is Box.INCLUDED]
    found = {study for report in screened for study in fates.studies_of[report] if not study.excluded_at}
    flow.studies = review.studies.included().count()
    flow.unscreened_studies = max(0, flow.studies - len(found))
    linked = {study for studies in fates.studies_of.values() for study in studies}
    flow.late_studies = sum(bool(each.excluded_at) and each.exclusion_reason != NO_REPORT for each in linked)


def sources_of(review: Review) -> dict[Source, list[int]]:
    """Each source's searches. An export in several files, or an update, is one source."""
    sources, spelling = defaultdict(list), dict[str, str]()
    for pk, arm, source, file in review.searches.imported().values_list("pk", "arm", "source", "name"):
        name = tidy(source or file)
        sources[Source(arm, spelling.setdefault(fold(name), name))].append(pk)
    return sources


def records_in(review: Review, box: Box, arm: int | None = None, part: Source | str | None = None) -> QuerySet[Record]:
    """`arm` is 0 or 1 where there are two. `part` is one source of the identified, or one reason of the excluded."""
    searches = review.searches.imported()
    if arm is not None:
        searches = searches.filter(Q(arm=Arm.OTHER) if arm else ~Q(arm=Arm.OTHER))
    if isinstance(part, Source):
        searches = searches.filter(pk__in=sources_of(review).get(part, []))
    records = Record.objects.filter(search__in=searches.values("pk"))
    titles = Case.objects.at(review, Stage.ABSTRACTS)
    screened = Q(pk__in=titles.exclude(outcome="").values("record"))
    tests = {
        Box.IDENTIFIED: Q(),
        Box.DUPLICATES: Q(duplicate_of__isnull=False),
        Box.RECORDS_WAITING: Q(duplicate_of=None) & ~screened,
        Box.SCREENED: screened,
        Box.RECORDS_EXCLUDED: Q(pk__in=titles.filter(outcome=Choice.EXCLUDE).values("record")),
        Box.SOUGHT: Q(pk__in=Case.objects.at(review, Stage.FULL_TEXTS).values("record")),
    }
    if box in tests:
        return records.filter(tests[box])
    boxes = set(Box) - {Box.REPORTS_WAITING, Box.NOT_RETRIEVED} if box is Box.ASSESSED else {box}
    fates = [each for each in fates_of(review).reports if each.box in boxes and part in (None, each.reason)]
    return records.filter(pk__in=[each.record for each in fates if each.record])
