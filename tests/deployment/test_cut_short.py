import io

from tests.cast import client_of


def test_a_form_that_arrives_only_in_part_saves_nothing(cast):
    client, body, name = client_of(cast.ann), b"name=Annabel", cast.ann.name

    def send(arrived):
        stream = {"wsgi.input": io.BytesIO(arrived)}
        status = client.post("/accounts/", body, "application/x-www-form-urlencoded", **stream).status_code
        cast.ann.refresh_from_db()
        return status, cast.ann.name

    assert send(body[:-3]) == (400, name)
    assert send(body) == (302, "Annabel")
