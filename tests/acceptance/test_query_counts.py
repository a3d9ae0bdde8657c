from tests.acceptance.rules import LEAD, PAIR, THIRD, rules_for
from tests.acceptance.scene import Scene
from tests.acceptance.walking import Walker, undone


def query_counts(cast, size):
    with undone():
        scene = Scene(cast, size).answer_blind()
        rules = rules_for(scene)
        walker = Walker(scene)
        return [
            (f"{who}: {rule.url}?{query}", walker.visit(who, "GET", f"{rule.url}?{query}").queries)
            for rule in rules
            for query in rule.queries
            for who in sorted(rule.read & (PAIR | THIRD | LEAD))
        ]


def test_no_page_makes_more_queries_with_more_studies_models_rows_and_people(cast):
    counts = zip(query_counts(cast, 1), query_counts(cast, 3), strict=True)
    grown = [f"{page}: from {small} to {large}" for (_, small), (page, large) in counts if large > small]
    assert not grown, "\n".join(grown)
