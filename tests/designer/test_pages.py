import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from msgspec.structs import replace

from consensus.definition import Condition, Item, Kind
from consensus.versions import publish
from designer import edits
from designer.copying import to_file
from designer.drafting import design_of
from reviews.models import Review, Role
from reviews.refusal import Refused
from tests.cast import client_of
from tests.consensus.toy import TOY
from tests.designer.play import amend, draft

pytestmark = pytest.mark.usefixtures("toy")
HOME = "/r/trial-run/forms/toy/"


def present(cast):
    return design_of(cast.review, "toy").form


def post(cast, path, **data):
    data = {"stamp": design_of(cast.review, "toy").stamp} | data
    return client_of(cast.lead).post(HOME + path, data, follow=True, headers={"Referer": HOME})


def test_a_lead_builds_a_table_with_a_condition_and_publishes_it(cast):
    post(cast, "add-section/", title="Subgroups", asked_of="study", row_name="subgroup")
    at = f"sections/{present(cast).sections[-1].key}/"
    post(cast, at + "add-item/", label="Planned?", kind="choice", new_options="Yes\r\nNo\r\n", terms="a priori")
    planned = present(cast).sections[-1].items[-1]
    yes, no = (each.code for each in planned.options)
    post(cast, at + "add-item/", label="Where <b>", kind="text", when=f"{planned.key} {yes}")
    post(
        cast,
        f"{at}items/{planned.key}/",
        label="Planned?",
        kind="choice",
        up=no,
        **{f"option-{yes}": "Y", f"option-{no}": "N"},
    )
    assert [each.label for each in present(cast).items[planned.key].options] == ["N", "Y"]
    preview = client_of(cast.lead).get(HOME + "preview/").text
    assert "Where &lt;b&gt;" in preview
    assert f'data-codes="{yes}"' in preview
    assert "Subgroups" not in client_of(cast.ann).get(HOME).text

    assert "Added the section “Subgroups”" in client_of(cast.lead).get(HOME + "publish/").text
    assert "required" in post(cast, "publish/").text
    post(cast, "publish/", reason="Asked for by the funder")
    assert "Asked for by the funder" in client_of(cast.viewer).get(HOME + "versions/").text
    assert client_of(cast.viewer).get(HOME + "download/?version=1").content == to_file(TOY)


def test_a_stale_tab_is_told_and_keeps_what_was_typed(cast):
    stamp = design_of(cast.review, "toy").stamp
    post(cast, "step/", step="item down size")
    page = post(cast, "sections/main/items/size/", stamp=stamp, label="People analysed").text
    assert "since you opened the page" in page
    assert 'value="People analysed"' in page
    assert "since you opened the page" in post(cast, "publish/", stamp=stamp, reason="Why not").text
    post(cast, "discard/")
    assert present(cast) == TOY


@pytest.mark.parametrize(
    ("edit", "key", "fields", "cause"),
    [
        (edits.retire_item, "design", {}, "“Which” has a condition on “Design”, which would be retired"),
        (edits.move_item, "detail", {"step": -1}, "must come after it"),
        (edits.retire_item, "name", {}, "told apart by “Predictor”"),
        (edits.retire_item, "rating", {}, "ratings rest on “Rating”"),
        (edits.remove_item, "size", {}, "is published"),
        (edits.change_item, "size", {"kind": Kind.TEXT}, "its kind cannot change"),
        (edits.change_item, "size", {"label": "x" * 501}, "the limit is 500"),
        (edits.change_item, "unit", {"when": Condition("design", ("other",))}, "its own section"),
    ],
)
def test_an_unsound_edit_is_refused_with_its_cause(cast, edit, key, fields, cause):
    with pytest.raises(Refused, match=cause):
        draft(cast, edit, key, **fields)


def test_a_copied_key_with_another_meaning_becomes_a_new_item(cast):
    ours = Item("source_0a0a0a", "Source of funding", Kind.TEXT)
    amend(cast, edits.add_item, "main", ours)
    other = Review.objects.create(slug="other", title="Another fictional review")
    publish(other, edits.add_item(TOY, "main", replace(ours, label="Source of data")))
    assert "Choose one of your reviews" in post(cast, "copy/", source="other").text
    other.members.create(user=cast.lead, role=Role.VIEWER)
    post(cast, "copy/", source="other")
    *_, new, old = present(cast).section["main"].items
    assert (new.label, old) == ("Source of data", replace(ours, retired=True))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"\xef\xbb\xbf" + to_file(edits.change_item(TOY, "size", label="People")), "Copied into the draft"),
        (b"label,kind", "not a form as Concord downloads it"),
        (to_file(replace(TOY, key="charms")), "cannot replace Toy"),
        (to_file(edits.change_item(TOY, "size", when=Condition("gone", ("a",)))), "would not have"),
        (b" " * 2_000_001, "2 MB at most"),
    ],
    ids=["with a mark", "not JSON", "another form", "unsound", "too large"],
)
def test_an_uploaded_form_is_copied_or_refused_with_its_cause(cast, content, said):
    assert said in post(cast, "copy/", file=SimpleUploadedFile("form.json", content)).text
