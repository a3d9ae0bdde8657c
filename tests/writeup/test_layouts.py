import pytest

from consensus.versions import publish
from reviewapp.examples.short_charms import SHORT_CHARMS
from tests.cast import client_of
from writeup.layouts import LAYOUTS, Slot
from writeup.material import Material
from writeup.snapshots import take_snapshot


def address(name):
    return f"/r/trial-run/tables/{name}/layout/"


def post(cast, name, *entries):
    fields = ("place", "label", "items")
    data = {f"{n}-{key}": value for n, each in enumerate(entries, 1) for key, value in zip(fields, each, strict=True)}
    return client_of(cast.lead).post(address(name), data)


def saved(cast):
    return Material(cast.review)[LAYOUTS]


def test_a_lead_picks_names_and_orders_columns_and_it_is_recorded(cast):
    post(cast, "model-summary", (1, "", "country"), (2, "Gone", ""), (1, " N ", ":participants"))
    assert saved(cast) == {"model-summary": [Slot("N", (":participants",)), Slot("", ("country",))]}
    assert cast.review.events.latest("pk").after == "N: Participants; Country"


def test_a_row_keeps_the_order_of_its_items_and_new_ones_follow(cast):
    post(cast, "characteristics", (1, "Where", ["centres", "country", "funding"]))
    assert saved(cast)["characteristics"] == [Slot("Where", ("funding", "country", "centres"))]


def test_a_reset_brings_back_the_default_and_leaves_a_snapshot_alone(cast):
    post(cast, "study-summary", (1, "", "country"))
    snapshot = take_snapshot(cast.review, "Sent", by=cast.lead)
    client_of(cast.lead).post(address("study-summary"), {"reset": ""})
    assert saved(cast) == {}
    assert cast.review.events.latest("pk").text == "reset the layout of the table “study-summary”"
    assert Material(cast.review, snapshot)[LAYOUTS] == {"study-summary": [Slot("", ("country",))]}


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([(1, "Kept", [])], "Choose at least one item"),
        ([(1, "Kept", ["country"]), (2, "", ["setting"])], "Name this row"),
        ([(1, "Kept", ["country"]), (2, "kept", ["setting"])], "appears twice"),
        ([("nan", "Kept", ["country"])], "The order must be a number"),
        ([(1, "Kept", ["measure"])], "not one of the available choices"),
    ],
)
def test_a_bad_layout_is_explained_and_what_was_typed_stays(cast, entries, message):
    page = post(cast, "characteristics", *entries).text
    assert message in page
    assert 'value="Kept"' in page
    assert saved(cast) == {}


def test_an_item_that_leaves_the_form_survives_the_next_save(cast):
    post(cast, "model-summary", (1, "", "centres"), (2, "", "method"))
    publish(cast.review, SHORT_CHARMS)
    assert "Number of centres (not in the form)" in client_of(cast.lead).get(address("model-summary")).text
    post(cast, "model-summary", (1, "Sites", "centres"), (2, "", "method"))
    assert saved(cast)["model-summary"][0] == Slot("Sites", ("centres",))


def test_only_a_lead_chooses_and_only_for_a_table_with_a_layout(cast):
    assert client_of(cast.ann).post(address("model-summary"), {"1-items": "country"}).status_code == 403
    assert client_of(cast.lead).get(address("performance")).status_code == 404
