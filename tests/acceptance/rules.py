"""Who may read and who may write at every URL. A new URL needs its rule here, or in a rules_*.py beside it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from urllib.parse import urlencode

from django.core import signing
from django.core.files.base import ContentFile
from django.urls import reverse

from consensus.models import Sheet
from consensus.reconciling import revision_of
from consensus.views.pasting import digest
from reviewapp.examples.practice import add_practice_review
from reviews import links
from reviews.accounts import account_for, password_path
from tests.consensus.play import last_round, lone_rows, member, sheet_of, topic_on
from tests.writeup.usual import EXPORTS
from writeup.catalogue import DATA
from writeup.snapshots import take_snapshot

NOBODY = frozenset()
ANONYMOUS, OUTSIDER, REMOVED, VIEWER, ANN, BOB, THIRD, SPARE, LEAD = (
    frozenset([name]) for name in ["anonymous", "outsider", "removed", "viewer", "ann", "bob", "third", "spare", "lead"]
)
PAIR = ANN | BOB
WORKERS = PAIR | THIRD | SPARE | LEAD
MEMBERS = WORKERS | VIEWER
STRANGERS = ANONYMOUS | OUTSIDER | REMOVED
EVERYONE = MEMBERS | STRANGERS
SIGNED_IN = EVERYONE - ANONYMOUS

MORE_RULES = sorted(each.stem for each in Path(__file__).parent.glob("rules_*.py"))
OLD_PASSWORD, NEW_PASSWORD = "an old test phrase", "a new test phrase"
NEWCOMER = {"name": "Newcomer", "email": "newcomer@example.org", "password": NEW_PASSWORD}


@dataclass
class Rule:
    """A GET or HEAD succeeds for `read` alone. Posting `data` changes the database for `write` alone."""

    name: str
    args: Sequence = ()
    read: frozenset = NOBODY
    write: frozenset = NOBODY
    data: dict = field(default_factory=dict)
    queries: Sequence[str] = ("",)
    previews: bool = False  # Posted by htmx, it shows what would happen, and so writes for nobody.

    @property
    def url(self):
        return reverse(self.name, args=[getattr(each, "pk", each) for each in self.args])


def rules_for(scene):
    return [
        *_accounts(scene),
        *_review(scene),
        *_records(scene),
        *(rule for module in MORE_RULES for rule in import_module(f"tests.acceptance.{module}").rules(scene)),
        *_studies(scene),
        *_outline_and_assigning(scene),
        *_sheets(scene),
        *_reconciling(scene),
        *_agreed(scene),
        *_tables(scene),
        *_our_ids_in_their_forms(scene),
    ]


def _accounts(scene):
    login = {"login": scene.cast.ann.email, "password": OLD_PASSWORD}
    change = {"oldpassword": OLD_PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    *_, pk, token, _ = password_path(account_for("invited@example.org")).split("/")
    return [
        Rule("account_login", read=EVERYONE, write=ANONYMOUS, data=login),
        Rule("account_logout", read=EVERYONE, write=SIGNED_IN),
        Rule("account_inactive", read=EVERYONE),
        Rule("account_change_password", read=SIGNED_IN, write=SIGNED_IN, data=change),
        Rule("reviews:account", read=SIGNED_IN, write=SIGNED_IN, data={"name": "Renamed"}),
        # A genuine link, which died when the first account was made.
        Rule("reviews:first_account", [signing.dumps("", salt=links.SALT)], data=NEWCOMER),
        Rule("reviews:set_password", [pk, token], EVERYONE, EVERYONE, NEWCOMER),
        Rule("reviews:set_password", [scene.cast.ann, token], data=NEWCOMER),
        Rule("reviews:join", [scene.invitation.token], EVERYONE, ANONYMOUS | OUTSIDER, NEWCOMER),
        Rule("reviews:join", ["mistyped"], data=NEWCOMER),
    ]


def _review(scene):
    slug, spare = scene.review.slug, member(scene.review, scene.cast.spare)
    protocol = {"title": "Retitled", "seen": json.dumps({"title": scene.review.title})}
    protocol |= {"population": scene.review.population, "needs_sign_off": "on", "reason": "Clearer"}
    return [
        Rule("home", read=SIGNED_IN),
        Rule("add_examples", write=SIGNED_IN),
        Rule("job", [scene.job.key], LEAD),
        Rule("reviews:create", read=SIGNED_IN, write=SIGNED_IN, data={"title": "A new review"}),
        Rule("overview", [slug], MEMBERS),
        Rule("my_work", [slug], MEMBERS),
        Rule("practice_turn", [slug]),
        Rule("practice_turn", [_practice_awaiting_a_partner(scene.cast.spare).slug], write=SPARE),
        Rule("reviews:protocol", [slug], MEMBERS),
        Rule("reviews:edit_protocol", [slug], LEAD, LEAD, protocol),
        Rule("reviews:team", [slug], MEMBERS),
        Rule("reviews:invite", [slug], write=LEAD, data={"role": "lead", "invitee": "Someone"}),
        Rule("reviews:revoke", [slug, scene.invitation], write=LEAD),
        Rule("reviews:set_role", [slug, spare], write=LEAD, data={"role": "lead"}),
        Rule("reviews:remove", [slug, spare], write=LEAD),
        Rule("reviews:history", [slug], MEMBERS, queries=["", "page=2"]),
    ]


def _practice_awaiting_a_partner(lead):
    review = add_practice_review(lead)
    waiting = Sheet.objects.filter(round__assignment__study__review=review, revealed_at=None).exclude(author=lead)
    waiting.filter(pk=waiting.earliest("pk").pk).update(submitted_at=None)
    return review


def _records(scene):
    slug, found = scene.review.slug, scene.records
    source = {"source": "Renamed", "arm": "database", "searched_on": "2024-01-31", "query": "relapse"}
    waiting = {f"search-{found.waiting.pk}-{name}": value for name, value in source.items()}
    seen = {"source": found.search.source, "query": ""}
    typed = {"title": "A typed record", "year": "2020", "source": "A colleague", "arm": "other"}
    filters = f"q=fictional&search={found.search.pk}&since=2000&until=2030&lacking=doi&view=merged&page=1"
    return [
        Rule("references:records", [slug], MEMBERS, queries=["", filters]),
        Rule("references:download", [slug], MEMBERS, queries=["format=ris", f"format=csv&record={found.kept.pk}"]),
        Rule("references:merge", [slug], write=WORKERS, data={"record": [found.kept.pk, found.doubt.first_id]}),
        Rule("references:record", [slug, found.kept], MEMBERS, queries=["page=1"]),
        Rule("references:separate", [slug, found.duplicate], write=WORKERS),
        Rule("references:type", [slug], WORKERS, WORKERS, typed),
        Rule("references:searches", [slug], MEMBERS, LEAD, waiting),
        Rule("references:upload", [slug], write=LEAD, data={"files": b"title\nA fictional upload"}),
        Rule("references:search", [slug, found.search], MEMBERS, LEAD, source | {"seen": json.dumps(seen)}),
        Rule("references:details", [slug, found.waiting], write=LEAD, data=waiting),
        Rule("references:columns", [slug, found.waiting], LEAD, LEAD, {"column-0": "title"}),
        Rule("references:discard", [slug, found.waiting], write=LEAD),
        Rule("references:undo", [slug, found.search], write=LEAD),
        Rule("references:duplicates", [slug], MEMBERS, queries=["at=1"]),
        Rule("references:decide", [slug, found.doubt], write=WORKERS, data={"action": "merge", "at": "0"}),
    ]


def _studies(scene):
    slug, study = scene.review.slug, scene.open.study
    report, other = study.reports.get(), scene.agreed.study.reports.get()
    added = {"label": "Added 2024", "reports-TOTAL_FORMS": "1", "reports-INITIAL_FORMS": "0", "reports-0-year": "2024"}
    pasted = {"text": "Pasted 2024", "step": "add", "label-1": "Pasted 2024"}
    relabelled = {"label": "Relabelled 2024", "seen": json.dumps({"label": study.label})}
    edited = {"title": "Retitled", "abstract": report.abstract, "seen": json.dumps({"title": report.title})}
    category = {"predictors": scene.review.predictors.first().pk, "category": "Demographics"}
    filters = f"q=Open&person={scene.cast.ann.pk}&waiting={scene.cast.bob.pk}&stage=in-progress&page=1"
    works = (scene.open, scene.agreed, scene.hinted, scene.differing, scene.replaced)
    return [
        Rule("consensus:studies", [slug], MEMBERS, queries=["", filters, "q=Blind"]),
        *(Rule("consensus:study", [slug, work.study], MEMBERS) for work in works),
        Rule("studies:add", [slug], WORKERS, WORKERS, added),
        Rule("studies:paste", [slug], WORKERS, WORKERS, pasted),
        Rule("studies:edit", [slug, study], WORKERS, WORKERS, relabelled),
        Rule("studies:exclude", [slug, study], write=LEAD, data={"reason": "Wrong population"}),
        Rule("studies:include", [slug, scene.excluded], write=LEAD),
        Rule("studies:remove", [slug, scene.unassigned], write=LEAD),
        Rule("studies:remove", [slug, study]),
        Rule("studies:add_report", [slug, study], WORKERS, WORKERS, {"title": "A follow-up", "doi": "10.1000/x"}),
        Rule("studies:edit_report", [slug, study, report], WORKERS, WORKERS, edited),
        Rule("studies:link_report", [slug, study], write=WORKERS, data={"report": other.pk}),
        Rule("studies:unlink_report", [slug, study, report], write=WORKERS),
        Rule("studies:predictors", [slug], MEMBERS, queries=["page=1"]),
        Rule("studies:add_predictors", [slug], WORKERS, WORKERS, {"names": "Sex", "category": "Demographics"}),
        Rule("studies:categorise", [slug], write=WORKERS, data=category),
    ]


def _assigning(scene, first, mode, **seats):
    plans = {"charms-mode": mode, "probast-mode": mode}
    return {"studies": scene.unassigned.pk, "who": "named", "first": first.pk, **plans, **seats}


def _outline_and_assigning(scene):
    slug, cast, ours = scene.review.slug, scene.cast, PAIR | LEAD
    models = {"work": "both", "names": "Another score", "cohorts": "Abroad"}
    edited = {"model": f"model-{scene.validation.model_id}", "name": scene.validation.model.name, "cohort": "Abroad"}
    retired, accepted = {"change": "retire", "reason": "Not external"}, {"outcome": "accepted", "reason": "Agreed"}
    assigned = _assigning(scene, cast.ann, "dual", second=cast.bob.pk)
    team = {"mode": "dual", "first": cast.spare.pk, "second": cast.bob.pk, "third": cast.third.pk, "reason": "Away"}
    successors = {"successors": cast.spare.pk, "reason": "Left"}
    return [
        Rule("consensus:start_outline", [slug, scene.not_outlined], write=ours, data={"work": "both"}),
        Rule("consensus:outline", [slug, scene.open.study], ours, ours, models, ["work=known"]),
        Rule("consensus:edit_evaluation", [slug, scene.validation], ours, ours, edited),
        Rule("consensus:change_evaluation", [slug, scene.validation], write=ours, data=retired),
        Rule("consensus:settle_dispute", [slug, scene.dispute], write=BOB | LEAD, data=accepted),
        Rule("consensus:assign", [slug], LEAD, LEAD, assigned, ["", f"study={scene.unassigned.pk}"]),
        Rule("consensus:reassign", [slug, scene.open.charms], LEAD, LEAD, team, previews=True),
        Rule("consensus:reassign", [slug, scene.agreed.probast], LEAD, LEAD, team, previews=True),
        Rule("consensus:hand_over", [slug, scene.removed], LEAD, LEAD, successors),
        Rule("consensus:hand_over", [slug, cast.ann], LEAD, LEAD, successors),
    ]


def _editing(scene, user, author):
    args, e = [scene.review.slug, sheet_of(scene.open.charms, user)], scene.open.evaluation.pk
    row = {"evaluation": e, "section": "predictors", "slot": scene.rows[user].slot}
    answer = {"evaluation": e, "section": "participants", "item": "centres", "version": 1, "text": "7"}
    answer |= {"state": "given", "note": "A note", "quote": "Seven", "source": "reported", "present": "f-centres"}
    copied = {"evaluation": e, "keys": "centres", "targets": scene.validation.pk, "overwrite": "on"}
    pages = ["", "e=0", *(f"e={e}&p={page}" for page in ("participants", "samples", "predictors"))]
    table = {"block": "Mood", "column-0": "predictor", "body_mark": digest([""], [["Mood"]])}
    return [
        Rule("consensus:sheet", args, author, queries=pages),
        Rule("consensus:sheet", [args[0], sheet_of(scene.open.probast, user)], author, queries=["p=d1", "p=d4"]),
        Rule("consensus:submit", args, author, author),
        Rule("consensus:save", args, write=author, data=answer),
        Rule("consensus:unfold", args, author, queries=[urlencode(row)]),
        Rule("consensus:not_reported", args, write=author, data={"evaluation": e, "keys": "exclusion"}),
        Rule("consensus:copy", args, write=author, data=copied),
        Rule("consensus:add_row", args, write=author, data=row | {"slot": "0123456789ab"}),
        Rule("consensus:paste_table", args, write=author, data=row | table | {"store": ""}),
        Rule("consensus:paste_rows", args, write=author, data=row | {"names": "Sex\nSleep", "preset": "candidate"}),
    ]


def _sheets(scene):
    slug, ann, bob, later = scene.review.slug, scene.cast.ann, scene.cast.bob, f"e={scene.added_later.pk}"
    revealed = sheet_of(scene.differing.charms, ann)

    def saving(sheet, evaluation, write=NOBODY, version=0):
        answer = {"evaluation": evaluation.pk, "section": "participants", "item": "inclusion", "text": "Changed"}
        return Rule("consensus:save", [slug, sheet], write=write, data=answer | {"version": version})

    def reading(sheet, read, evaluation):
        return Rule("consensus:sheet", [slug, sheet], read, queries=[f"e={evaluation.pk}&p=participants"])

    replaced, abandoned = (each.study.evaluations.get() for each in (scene.replaced, scene.abandoned))
    return [
        *_editing(scene, ann, ANN),
        *_editing(scene, bob, BOB),
        reading(sheet_of(scene.hinted.charms, ann), ANN, scene.hinted.evaluation),
        reading(scene.replaced_sheet, ANN, replaced),
        reading(sheet_of(scene.replaced, bob), BOB, replaced),
        reading(scene.abandoned_sheet, NOBODY, abandoned),
        reading(scene.later_sheet, ANN, scene.added_later),
        reading(scene.draft, ANN, scene.agreed.evaluation),
        reading(revealed, MEMBERS, scene.differing.evaluation),
        Rule("consensus:sheet", [slug, scene.submitted_sheet], ANN, queries=[later]),
        Rule("consensus:sheet", [slug, sheet_of(scene.agreed.probast, bob)], BOB, queries=[later]),
        saving(scene.draft, scene.agreed.evaluation, ANN, version=2),
        saving(scene.replaced_sheet, replaced, version=2),
        saving(scene.abandoned_sheet, abandoned),
        saving(revealed, scene.differing.evaluation, version=1),
        Rule("consensus:withdraw", [slug, scene.submitted_sheet], write=ANN),
        Rule("consensus:withdraw", [slug, revealed]),
    ]


def _on(topic, **data):
    return {"topics": f"{topic.key}@{topic.version}", **data}


def _reconciling(scene):
    slug, round_, e = scene.review.slug, scene.reconciling, f"e={scene.differing.evaluation.pk}"
    args, centres, referred = [slug, round_], topic_on(round_, "centres"), topic_on(round_, "age_mean")
    hinted, lone = last_round(scene.hinted.probast), lone_rows(round_)
    partner = next(each for each in lone if each.second and each.evaluation == lone[0].evaluation)
    cards = [urlencode(_on(centres, open=form)) for form in ("other", "refer")]
    cards += [urlencode(_on(lone[0], open="pair"))]
    other = _on(centres, action="other") | {"centres-text": "5", "centres-note": "Counted", "centres-state": ""}
    paired = _on(lone[0], action="pair", partner_slot=partner.row.slot)
    signature = {"revision": revision_of(scene.signing), "reason": "Bob is away"}
    rules = [
        Rule("consensus:reconcile", args, MEMBERS, queries=["", f"{e}&page=1&all"]),
        Rule("consensus:reconcile", [slug, hinted], MEMBERS),
        Rule("consensus:reconcile", [slug, scene.signing], MEMBERS),
        Rule("consensus:same", args, MEMBERS, queries=[e]),
        Rule("consensus:card", args, MEMBERS, queries=cards),
        Rule("consensus:decide", args, write=PAIR, data=other),
        Rule("consensus:decide", args, write=PAIR, data=paired),
        Rule("consensus:decide", args, write=THIRD, data=_on(referred, action="first", reason="Table 1")),
        Rule("consensus:decide", [slug, hinted], write=PAIR, data=_on(topic_on(hinted, "q4_1"), action="first")),
        Rule("consensus:decide_many", args, write=PAIR, data={"section": "predictors", "action": "keep"}),
        Rule("consensus:comment", args, write=PAIR | THIRD, data=_on(centres, reason="See page 3")),
        Rule("consensus:refer_the_rest", args, write=PAIR, data={"reason": "We cannot tell"}),
        Rule("consensus:sign_off", [slug, scene.signing], write=BOB, data=signature),
        Rule("consensus:waive", [slug, scene.signing], write=LEAD, data=signature),
        Rule("consensus:cancel_correction", [slug, scene.draft.round], write=ANN | LEAD),
    ]
    blind = [
        (last_round(scene.open.charms), scene.open.evaluation, "participants::inclusion"),
        (scene.submitted_sheet.round, scene.added_later, "d1::d1_rob"),
        (scene.draft.round, scene.agreed.evaluation, "participants::inclusion"),
    ]
    for round_, evaluation, item in blind:
        args, topic = [slug, round_], {"topics": f"{evaluation.pk}:{item}@0"}
        rules += [
            Rule("consensus:reconcile", args, MEMBERS),  # It leads on to the study.
            Rule("consensus:same", args, queries=[f"e={evaluation.pk}"]),
            Rule("consensus:card", args, queries=[urlencode(topic)]),
            Rule("consensus:decide", args, data=topic | {"action": "first"}),
        ]
    return rules


def _agreed(scene):
    slug, work = scene.review.slug, scene.agreed
    blind = (scene.open.charms, scene.hinted.charms, scene.replaced)
    correction = {"items": f"{work.evaluation.pk}:centres", "reason": "Misread"}
    too_early = {"items": f"{scene.added_later.pk}:inclusion", "reason": "Misread"}
    return [
        Rule("consensus:agreed", [slug, work.charms], MEMBERS, queries=["", f"e={scene.added_later.pk}"]),
        *(Rule("consensus:agreed", [slug, each], MEMBERS) for each in (work.probast, scene.open.charms)),
        Rule("consensus:reopen", [slug, work.charms], write=PAIR | THIRD | LEAD, data=correction),
        Rule("consensus:reopen", [slug, work.charms], data=too_early),
        *(Rule("consensus:history", [slug, each], MEMBERS) for each in (*blind, work.probast)),
        Rule("consensus:history", [slug, work.charms], MEMBERS, queries=["page=1", "decisions"]),
        Rule("consensus:history", [slug, scene.differing.charms], MEMBERS, queries=["decisions&page=1"]),
    ]


def _tables(scene):
    slug = scene.review.slug
    snapshot = take_snapshot(scene.review, scene.typed("Submitted"), by=scene.cast.lead)
    archive = scene.review.archives.create(user=scene.cast.lead, file=ContentFile(b"A stand-in", name="archive"))
    frozen = ["", f"snapshot={snapshot.pk}"]
    # An export's formats share one description, so one that can be read as text stands for the rest.
    files = {("screening-decisions", "ris")}
    files |= {(name, next(one for one in ("csv", "html") if each.format(one))) for name, each in EXPORTS.items()}
    files |= {(DATA.name, each.extension) for each in DATA.formats}
    return [
        Rule("writeup:tables", [slug], MEMBERS, queries=frozen),
        *(Rule("writeup:table", [slug, name], MEMBERS) for name in EXPORTS),
        *(Rule("writeup:download", [slug, *each], MEMBERS) for each in sorted(files)),
        Rule("writeup:download", [slug, DATA.name, "csv"], MEMBERS, queries=frozen[1:]),
        Rule("writeup:download", [scene.elsewhere.slug, DATA.name, "csv"], queries=frozen[1:]),
        *(Rule("writeup:download_own", [slug, scene.cast.ann, each.extension], MEMBERS) for each in DATA.formats),
        Rule("writeup:download_own", [slug, scene.removed, "csv"]),  # None of theirs was ever revealed.
        Rule("writeup:make_archive", [slug], write=MEMBERS),
        Rule("writeup:archive", [slug, archive], LEAD),
        Rule("writeup:take_snapshot", [slug], write=LEAD, data={"name": "Accepted"}),
        Rule("writeup:changes", [slug, snapshot], MEMBERS, queries=["page=1"]),
    ]


def _our_ids_in_their_forms(scene):
    """The walk itself tries every id that is in an address. These are the ids that a form or a query carries."""
    slug, theirs, report = scene.elsewhere.slug, scene.study_elsewhere, scene.open.study.reports.get()
    category = {"predictors": scene.review.predictors.first().pk, "category": "Demographics"}
    model = {"work": "known", "model": f"model-{scene.validation.model_id}"}
    assigned = _assigning(scene, scene.cast.outsider, "single")
    return [
        Rule("references:merge", [slug], data={"record": [scene.records.kept.pk, scene.records.doubt.first_id]}),
        Rule("references:download", [slug], OUTSIDER, queries=[f"format=csv&record={scene.records.kept.pk}"]),
        Rule("studies:edit_report", [slug, theirs, report], data={"title": "Retitled"}),
        Rule("studies:unlink_report", [slug, theirs, report]),
        Rule("studies:link_report", [slug, theirs], data={"report": report.pk}),
        Rule("studies:categorise", [slug], data=category),
        Rule("consensus:outline", [slug, theirs], OUTSIDER, data=model),
        Rule("consensus:assign", [slug], data=assigned, queries=[f"study={scene.unassigned.pk}"]),
        Rule("consensus:assign", [slug], OUTSIDER, OUTSIDER, assigned | {"studies": theirs.pk}),
    ]
