from urllib.parse import parse_qsl, urlencode

from django.utils.html import escape

from tests.acceptance.rules import rules_for
from tests.acceptance.scene import Scene
from tests.acceptance.walking import Walker

MARKUP = "\"'><em id=typed>&lt;"
ODD_VALUES = ["", "unknown", "-1", "9" * 30, "²", "a\0b", "x" * 200_000]


def spoilt(data):
    """The data with each of its values in turn missing, odd, ending in NUL or given twice, and with unknown keys."""
    yield {}
    yield data | {"unknown": "1", "\0": "\0"}
    for name, value in data.items():
        yield {key: each for key, each in data.items() if key != name}
        for odd in (*ODD_VALUES, f"{value}\0", [value, value]):
            yield data | {name: odd}


def test_no_malformed_post_or_query_is_a_server_error_and_a_refused_one_changes_nothing(cast):
    scene = Scene(cast).answer_blind()
    rules = rules_for(scene)
    walker, faults, tried = Walker(scene), [], set()
    for rule in rules:
        requests = [(min(rule.write), "POST", rule.data)] if rule.write else []
        requests += [(min(rule.read), "GET", dict(parse_qsl(query))) for query in rule.queries if query and rule.read]
        for who, method, data in requests:
            if (shape := (rule.name, method, *data)) in tried:
                continue
            tried.add(shape)
            for each in spoilt(data):
                if method == "POST":
                    visit = walker.visit(who, method, rule.url, each)
                else:
                    visit = walker.visit(who, method, f"{rule.url}?{urlencode(each, doseq=True)}")
                if visit.status >= 500 or (visit.status >= 400 and visit.wrote):
                    sent = {name: repr(value)[:40] for name, value in each.items() if value != data.get(name)}
                    faults.append(f"{method} {rule.name} with {sent or list(each)}: {visit.response.exc_info}"[:400])
    assert not faults, "\n".join(faults)


def test_markup_in_answers_notes_names_and_reasons_stays_text_on_every_page(cast):
    scene = Scene(cast, suffix=MARKUP).answer_blind()
    rules = rules_for(scene)
    walker, as_markup, as_text = Walker(scene), set(), set()
    for rule in rules:
        visits = [
            walker.visit(who, "GET", f"{rule.url}?{query}")
            for who in rule.read & {"ann", "third", "lead"}
            for query in rule.queries
        ]
        data = {
            name: f"{value}{MARKUP}" if name in ("text", "note", "reason") else value
            for name, value in rule.data.items()
        }
        visits += [walker.visit(who, "POST", rule.url, data, htmx=True) for who in sorted(rule.write)[:1]]
        for response in (visit.response for visit in visits):
            kind = response["Content-Type"]
            html = response.body.decode() if "text/html" in kind else ""
            # The page inserts these two as HTML, and everything else as text.
            if "json" in kind and isinstance(response.json(), dict):
                html = "".join(each for key in ("html", "notices") for each in response.json().get(key, {}).values())
            as_markup |= {rule.name} if "<em id=typed" in html else set()
            as_text |= {rule.name} if escape(MARKUP) in html else set()
    assert not as_markup
    shows_answers = ("sheet", "save", "reconcile", "same", "card", "comment", "agreed", "history")
    assert as_text >= {f"consensus:{name}" for name in shows_answers}
