"""Finding a parcel's studies, models and evaluations in a review, and adding those that it lacks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import count

from msgspec.structs import replace

from consensus.scope import Outline
from consensus.values import STUDY
from intake.joining import join_validations
from intake.likeness import are_alike, bare
from intake.matching import Ambiguous, match_studies
from intake.parcel import Parcel, ParcelEvaluation, ParcelStudy
from intake.report import StudyLine
from references.citations import Citation, read_citation, split_doi
from references.models import Report
from reviews.history import record
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.kinds import EvaluationKind
from studies.labels import LABEL_LENGTH
from studies.models import Evaluation, PredictionModel, Study
from studies.names import fold, tidy
from studies.outline import MAX_EVALUATIONS, default_name

UNNAMED_TEST = "Index test"
NAME_LENGTH, COHORT_LENGTH = 200, 100


@dataclass
class Placed:
    """One study of the file, in the review."""

    written: ParcelStudy
    study: Study
    is_new: bool
    evaluations: list[Evaluation]  # All that the study has, including those that the file does not mention.
    matched: dict[int, Evaluation] = field(default_factory=dict)  # By position in `written.evaluations`.
    added: list[Evaluation] = field(default_factory=list)

    @property
    def outline(self) -> Outline:
        return {STUDY: None} | {each.pk: EvaluationKind(each.kind) for each in self.evaluations}

    def line(self) -> StudyLine:
        found = [(str(each), each in self.added) for _, each in sorted(self.matched.items())]
        return StudyLine(self.study.pk, self.study.label, self.written.label, self.is_new, found)


def place(review: Review, parcel: Parcel, *, by: User, warnings: list[str]) -> list[Placed]:
    """The caller holds the review's lock. The studies that it had are locked here."""
    written = _distinct(parcel.studies)
    known = {study.label: study for study in review.studies.select_for_update(no_key=True).prefetch_related("reports")}
    cited = {
        each.label: [_citation(text, parcel.is_exact) for text in each.citations if tidy(text)] for each in written
    }
    try:
        labels = match_studies(
            {label: [each.doi.lower() for each in found if each.doi] for label, found in cited.items()},
            {label: [each.doi.lower() for each in study.reports.all() if each.doi] for label, study in known.items()},
        )
    except Ambiguous as error:
        raise Refused(str(error)) from error
    outlines = defaultdict(list)
    for evaluation in Evaluation.objects.current().filter(study__review=review).select_related("model", "study"):
        outlines[evaluation.study_id].append(evaluation)

    placed = []
    for each in written:
        if each.label not in labels:
            placed.append(Placed(each, Study(review=review, label=each.label), is_new=True, evaluations=[]))
        elif (study := known[labels[each.label]]).excluded_at:
            warnings.append(f"{study} is excluded from the review, so nothing is imported into it.")
        else:
            placed.append(Placed(each, study, is_new=False, evaluations=list(outlines[study.pk])))
    new = Study.objects.bulk_create(one.study for one in placed if one.is_new)
    _add_reports(review, {study: cited[study.label] for study in new}, warnings)

    for one in placed:
        one.written = replace(one.written, evaluations=list(_named(one, warnings)))
        _match(one, warnings)
    had = [each for outline in outlines.values() for each in outline]
    _add_evaluations(review, placed, had, by)
    if not parcel.is_exact:  # Concord's own export says which evaluations share a model.
        warnings += _join(placed, had)
    added = [each for one in placed for each in one.added]
    PredictionModel.objects.bulk_create({id(each.model): each.model for each in added if not each.model.pk}.values())
    Evaluation.objects.bulk_create(added)
    for one in placed:
        if one.is_new or one.added:
            text = "added the study" if one.is_new else "added to the outline of"
            record(review, by, f"{text} {one.study}", about=one.study, after="; ".join(map(str, one.added)))
    return placed


def _distinct(studies: list[ParcelStudy]) -> list[ParcelStudy]:
    """Labels that differ only in case or spacing are one study's."""
    found: dict[str, ParcelStudy] = {}
    for each in studies:
        label = tidy(each.label)
        if not label:
            raise Refused("A study in the file has no label.")
        _check_length("label", label, LABEL_LENGTH)
        study = found.setdefault(fold(label), ParcelStudy(label=label))
        study.citations += [text for text in each.citations if text not in study.citations]
        study.forms = each.forms | study.forms
        study.evaluations += each.evaluations
    return list(found.values())


def _check_length(what: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise Refused(f"The {what} “{text[:60]}…” has more than {limit} characters. Shorten it in the file.")


def _citation(text: str, is_exact: bool) -> Citation:
    citation = read_citation(tidy(text))
    if is_exact and str(Report(**asdict(citation))) != text:
        doi, rest = split_doi(text)
        return Citation(title=rest, doi=doi)
    return citation


def _add_reports(review: Review, cited: dict[Study, list[Citation]], warnings: list[str]) -> None:
    with_doi = review.reports.exclude(doi="")
    known = {report.doi.lower(): report for report in with_doi}
    held_back = set(with_doi.held_back().values_list("pk", flat=True))
    new, links = [], []
    for study, citations in cited.items():
        for citation in citations:
            report = known.get(citation.doi.lower())
            if report is None:
                new.append(report := Report(review=review, **asdict(citation)))
                if citation.doi:
                    known[citation.doi.lower()] = report
            if report.pk in held_back:
                warnings.append(f"Screening has not included doi:{report.doi}, so it is not linked to {study}.")
            else:
                links.append((study, report))
    Report.objects.bulk_create(new)
    through = Study.reports.through
    through.objects.bulk_create((through(study=study, report=report) for study, report in links), ignore_conflicts=True)


def _is_unnamed(one: Placed, name: str) -> bool:
    return fold(name) in (fold(default_name(one.study)), fold(UNNAMED_TEST))


def _named(one: Placed, warnings: list[str]) -> Iterator[ParcelEvaluation]:
    """Each with a name, and numbered where the file does not tell two apart."""
    developed = [each.model for each in one.written.evaluations if each.kind is EvaluationKind.DEVELOPMENT]
    seen = set()
    for each in one.written.evaluations:
        is_validation = each.kind is EvaluationKind.VALIDATION
        name = tidy(each.model) or (tidy(developed[0]) if is_validation and len(developed) == 1 else "")
        name = name or (UNNAMED_TEST if each.kind is EvaluationKind.ACCURACY else default_name(one.study))
        named = first = replace(each, model=name, cohort=tidy(each.cohort))
        for number in count(2):
            if (identity := (each.kind, bare(named.model), fold(named.cohort), named.model_key)) not in seen:
                break
            if is_validation:
                named = replace(first, cohort=f"{first.cohort or 'Cohort'} {number}")
            else:
                named = replace(first, model=f"{name} {number}", model_key="")
        if named is not first:
            called = named.cohort if is_validation else named.model
            warnings.append(
                f"{one.study} has “{name}: {each.kind}” more than once. A further one is called “{called}”."
            )
        _check_length("name", named.model, NAME_LENGTH)
        _check_length("cohort", named.cohort, COHORT_LENGTH)
        seen.add(identity)
        yield named


def _match(one: Placed, warnings: list[str]) -> None:
    """By kind, name and cohort, ever more loosely. It refuses where it would have to guess."""
    written, free = dict(enumerate(one.written.evaluations)), list(one.evaluations)

    def pair(at: int, ours: Evaluation) -> None:
        one.matched[at] = ours
        free.remove(ours)
        del written[at]

    def candidates(fits: Callable[[ParcelEvaluation, Evaluation], bool]) -> dict[int, list[Evaluation]]:
        return {
            at: found
            for at, theirs in written.items()
            if (found := [each for each in free if each.kind == theirs.kind and fits(theirs, each)])
        }

    def pair_the_only(fits: Callable[[ParcelEvaluation, Evaluation], bool]) -> None:
        near = candidates(fits)
        for at, found in near.items():
            if len(found) > 1 or sum(found[0] in others for others in near.values()) > 1:
                raise _unclear(one, written[at], found)
            pair(at, found[0])

    def could_be(theirs: ParcelEvaluation, ours: Evaluation) -> bool:
        names, cohorts = (theirs.model, ours.model.name), {bare(theirs.cohort), bare(ours.cohort)} - {""}
        return len(cohorts) < 2 and (len(set(map(bare, names))) == 1 or any(_is_unnamed(one, name) for name in names))

    for at, theirs in list(written.items()):
        if ours := next((each for each in free if each.kind == theirs.kind and _is_same(theirs, each, fold)), None):
            pair(at, ours)
    pair_the_only(lambda theirs, ours: _is_same(theirs, ours, bare))
    pair_the_only(could_be)
    left = candidates(lambda theirs, ours: True)
    for at, found in left.items():
        theirs, ours = written[at], found[0]
        is_only = len(found) == 1 and list(left.values()).count(found) == 1
        cohorts_fit = not (theirs.cohort and ours.cohort) or are_alike(theirs.cohort, ours.cohort)
        if not (is_only and cohorts_fit and are_alike(theirs.model, ours.model.name)):
            raise _unclear(one, theirs, found)
        pair(at, ours)
        warnings.append(f"In {one.study}, the file's “{_title(theirs)}” is taken to be “{ours}”, whose name is alike.")


def _is_same(theirs: ParcelEvaluation, ours: Evaluation, key: Callable[[str], str]) -> bool:
    return (key(theirs.model), key(theirs.cohort)) == (key(ours.model.name), key(ours.cohort))


def _title(theirs: ParcelEvaluation) -> str:
    return f"{theirs.model}: {theirs.kind}" + (f" ({theirs.cohort})" if theirs.cohort else "")


def _unclear(one: Placed, theirs: ParcelEvaluation, found: list[Evaluation]) -> Refused:
    return Refused(
        f"In {one.study}, it is not clear whether the file's “{_title(theirs)}” is “{'” or “'.join(map(str, found))}”, "
        "or a further evaluation. If it is the same, give it the same name and cohort in the file. If it is a further "
        "one, add it to the outline on the study's page. Then import again."
    )


def _model_key(study: int, kind: str, name: str, source: str) -> Hashable:
    """Tests and outside models are the review's. Any other name is first looked for within its study."""
    if kind == EvaluationKind.ACCURACY:
        return "test", bare(name)
    return ("outside", bare(name), fold(source)) if source else (study, bare(name))


def _add_evaluations(review: Review, placed: list[Placed], known: list[Evaluation], by: User) -> None:
    """To the outlines, not yet saved."""
    by_name: dict[Hashable, PredictionModel] = {}
    for ours in known:
        by_name.setdefault(_model_key(ours.study_id, ours.kind, ours.model.name, ours.model.outside_source), ours.model)
    developed = {ours.model_id for ours in known if ours.kind == EvaluationKind.DEVELOPMENT}
    by_id: dict[str, PredictionModel] = {}
    for one in placed:
        for at, ours in one.matched.items():
            theirs = one.written.evaluations[at]
            by_name[_model_key(one.study.pk, theirs.kind, theirs.model, theirs.outside_source)] = ours.model
            by_id[theirs.model_key] = ours.model
    had = {id(model) for model in by_name.values()}
    for one in placed:
        for at, theirs in enumerate(one.written.evaluations):
            if at in one.matched:
                continue
            key = _model_key(one.study.pk, theirs.kind, theirs.model, theirs.outside_source)
            model = by_name.get(key)
            if theirs.model_key:  # The file's own ids outrank its names.
                model = by_id.get(theirs.model_key) or (model if id(model) in had else None)
            if model is None or (theirs.kind is EvaluationKind.DEVELOPMENT and model.pk in developed):
                model = PredictionModel(review=review, name=theirs.model, outside_source=theirs.outside_source)
            by_name[key] = by_id[theirs.model_key] = model
            one.matched[at] = Evaluation(
                study=one.study, model=model, kind=theirs.kind.value, cohort=theirs.cohort, added_by=by
            )
            one.added.append(one.matched[at])
        one.evaluations += one.added
        if len(one.evaluations) > MAX_EVALUATIONS:
            raise Refused(f"{one.study} would have {len(one.evaluations)} evaluations. The limit is {MAX_EVALUATIONS}.")


def _join(placed: list[Placed], known: list[Evaluation]) -> Iterator[str]:
    unplaced: list[Evaluation] = []
    others = list(known)
    for one in placed:
        developed = {id(each.model) for each in one.added if each.kind == EvaluationKind.DEVELOPMENT}
        for at, each in one.matched.items():
            if each.pk is None:
                theirs = one.written.evaluations[at]
                is_settled = each.model.pk or id(each.model) in developed or theirs.model_key or theirs.outside_source
                (unplaced if theirs.kind is EvaluationKind.VALIDATION and not is_settled else others).append(each)
    return join_validations(unplaced, others)
