"""The criteria, voting and conflicts."""

import json

from screening.settling import Standing
from tests.acceptance.rules import LEAD, MEMBERS, PAIR, SPARE, THIRD, WORKERS, Rule


def rules(scene):
    slug, cases, why = scene.review.slug, scene.cases, {"reason": "The pilot showed a gap"}
    seen = {"votes": "two", "percent": 20, "conflicts": "discuss", "ranks": False}
    plan = {"votes": "two", "percent": 20, "conflicts": "either", "seen": json.dumps(seen)} | why
    criteria = {
        "inclusion": "Adults",
        "include_words": "predict*",
        "seen": json.dumps({"inclusion": "", "include_words": ""}),
    }
    turn = {"case": cases.fresh.pk, "ballot": "maybe", "note": "Unsure", "held": "", "want": 2}

    def on(case, **data):
        return {"revision": Standing(case, scene.lead).revision, "text": "See the abstract", **data}

    def case_rule(case, write, **data):
        return Rule("screening:case", [slug, case], MEMBERS, write, on(case, **data))

    views = ["", "view=mine", "view=mine-include", "view=include", "view=open&q=fictional", "view=mine&format=csv"]
    return [
        Rule("screening:overview", [slug], MEMBERS),
        Rule("screening:protocol", [slug], MEMBERS),
        Rule("screening:criteria", [slug], LEAD, LEAD, criteria | why),
        Rule("screening:reasons", [slug], LEAD, LEAD, {"label-1": "Wrong setting", "place-1": "1"} | why),
        Rule("screening:rules", [slug, "abstracts"], LEAD, LEAD, plan),
        Rule("screening:conflicts", [slug], MEMBERS, queries=["", "view=all&page=1"]),
        *(Rule("screening:screen", [slug, stage], WORKERS) for stage in ("abstracts", "full-texts")),
        *(Rule("screening:records", [slug, stage], MEMBERS, queries=views) for stage in ("abstracts", "full-texts")),
        Rule("screening:turn", [slug, "abstracts"], write=WORKERS, data=turn),
        case_rule(cases.blind, frozenset(), ballot="exclude"),
        case_rule(cases.blind_full_text, frozenset(), action="comment"),
        case_rule(cases.conflict, PAIR | LEAD, ballot="include"),
        case_rule(cases.conflict, PAIR, action="refer"),
        case_rule(cases.conflict, WORKERS, action="comment"),
        case_rule(cases.referred, THIRD | SPARE | LEAD, ballot="include"),
        case_rule(cases.included, PAIR | LEAD, ballot="ongoing"),
    ]
