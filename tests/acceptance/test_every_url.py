"""Visits every URL as every kind of person, in a review that is full of blind answers."""

import re
from collections import defaultdict
from dataclasses import replace
from difflib import unified_diff
from itertools import product

from django.urls import URLResolver, get_resolver

from tests.acceptance.rules import ANN, EVERYONE, MEMBERS, NOBODY, OUTSIDER, STRANGERS, rules_for
from tests.acceptance.scene import Scene
from tests.acceptance.walking import Walker, rewind_ids, undone

THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")  # A marked number is still found when it is printed as 81,736,254.
TOKENS_AND_TIMES = re.compile(
    r'(?<=name="csrfmiddlewaretoken" value=")\w+'
    r'|(?<="token": ")\w+'
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"  # A job's key, or an upload's.
    r"|\b[0-9a-f]{12}\b"  # A new row's slot.
    r"|(?<=_)[0-9a-f]{6}$"  # A new item's key.
    r"|^Expires: .*"
    r"|^Content-Length: .*"  # An archive's size depends on the times in it.
    r"|\d{4}-\d\d-\d\d[T ][\d:.+]+|\b\d\d:\d\d\b",
    re.MULTILINE,
)


def url_names(patterns, namespace=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from url_names(each.url_patterns, f"{namespace}{each.namespace}:" if each.namespace else namespace)
        else:
            yield f"{namespace}{each.name}"


def requests_of(rule, methods=("GET", "HEAD", "POST")):
    for method, htmx in product(methods, (False, True)):
        for query in ("",) if method == "POST" else rule.queries:
            yield method, f"{rule.url}?{query}".rstrip("?"), htmx


def faults_in(visit, rule, who, method, htmx):
    may_write = method == "POST" and who in rule.write and not (htmx and rule.previews)
    if visit.status >= 500:
        yield f"failed with {visit.response.exc_info[1]!r}"
    if visit.wrote != may_write:
        yield "changed the database" if visit.wrote else f"changed nothing, with status {visit.status}"
    if method != "POST" and visit.got_in != (who in rule.read):
        yield f"{'got in' if visit.got_in else 'was kept out'}, with status {visit.status}"


def secrets_kept_from(who, rule, scene):
    if who != "ann":
        yield from ["Blindmark", *scene.markers.values()]
    if rule.name != "reviews:join":
        if who != "lead":
            yield scene.invitation.token
        if who in STRANGERS:
            yield from [scene.review.title, scene.open.study.label, scene.cast.bob.name, scene.records.kept.title]


def test_every_url_has_a_rule_and_every_rule_a_url(cast):
    ruled = {rule.name for rule in rules_for(Scene(cast).answer_blind())}
    assert sorted(url_names(get_resolver().url_patterns)) == sorted(ruled)


def test_at_every_url_only_the_right_people_read_and_write_and_only_its_author_sees_a_blind_answer(cast):
    scene = Scene(cast).answer_blind()
    rules = rules_for(scene)
    walker, faults, ann_saw = Walker(scene), [], defaultdict(set)
    walks = [(rule, EVERYONE) for rule in rules]
    walks += [
        (replace(rule, args=[scene.elsewhere.slug, *rule.args[1:]], read=NOBODY, write=NOBODY), OUTSIDER)
        for rule in rules
        if rule.args[:1] == [scene.review.slug] and any(hasattr(each, "pk") for each in rule.args)
        if scene.study_elsewhere not in rule.args  # That one is the outsider's own.
    ]
    for rule, people in walks:
        for who, (method, url, htmx) in product(sorted(people), requests_of(rule)):
            visit = walker.visit(who, method, url, rule.data if method == "POST" else None, htmx=htmx)
            shown = THOUSANDS.sub("", visit.shown).casefold()
            found = [*faults_in(visit, rule, who, method, htmx)]
            found += [f"saw {each}" for each in secrets_kept_from(who, rule, scene) if each.casefold() in shown]
            faults += [f"{rule.name}: {who}, {method} {url}{' by htmx' * htmx}: {each}" for each in found]
            if who == "ann":
                ann_saw[rule.name] |= {place for place, marker in scene.markers.items() if marker.casefold() in shown}
    assert not faults, "\n".join(faults)
    assert set().union(*ann_saw.values()) == set(scene.markers)
    assert "hinted number" in ann_saw["consensus:reconcile"]


def test_what_others_see_does_not_depend_on_the_blind_answers(cast):
    scene, seen = Scene(cast), []
    for variant in (0, 1):
        with undone():
            rewind_ids()
            rules = rules_for(scene.answer_blind(variant))
            walker, shown = Walker(scene), {}
            for number, rule in enumerate(each for each in rules if each.args[:1] in ((), [scene.review.slug])):
                for who, (method, url, htmx) in product(sorted(MEMBERS - ANN), requests_of(rule, ("GET", "POST"))):
                    if method == "GET" and htmx:
                        continue
                    visit = walker.visit(who, method, url, rule.data if method == "POST" else None, htmx=htmx)
                    shown[number, who, method, TOKENS_AND_TIMES.sub("", url), htmx] = TOKENS_AND_TIMES.sub(
                        "", visit.shown
                    )
            seen.append(shown)
    one, other = seen
    assert not one.keys() ^ other.keys()
    differences = [
        f"{key}\n" + "\n".join(unified_diff(one[key].splitlines(), other[key].splitlines(), n=0))
        for key in one
        if one[key] != other[key]
    ]
    assert not differences, "\n".join(differences)
