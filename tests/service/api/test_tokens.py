from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select, update

from sepset.problems import Unauthorized
from sepset.repository import tokens
from sepset.repository.tokens import ADMIN, Role
from sepset.store.tables.repository import tokens as table
from tests.serving import Api, fresh_name
from tests.sketches import arrows


def test_a_token_works_until_it_is_revoked_and_is_shown_once(api):
    name = fresh_name()
    issued = api.call("POST", "/v1/tokens", {"name": name, "role": "reader"})
    reader = Api(api.url, issued.pop("token"))
    assert reader.get("/v1/tokens/current") == {"name": name, "role": "reader"}
    assert api.get("/v1/tokens", name=name)["items"] == [issued]
    assert [api.http.delete(f"/v1/tokens/{issued['id']}").status_code for _ in range(2)] == [204, 204]
    assert reader.http.get("/v1/models").status_code == 401
    assert not api.get("/v1/tokens", name=name)["items"][0]["valid"]
    assert [event["action"] for event in api.get("/v1/audit", name=name)["items"]] == ["revoke-token", "issue-token"]
    assert api.http.delete("/v1/tokens/%00").status_code == 404


def test_a_token_expires_and_only_its_hash_is_stored(database):
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).timestamp()
    _, secret = tokens.issue(database, "etl", Role.WRITER, tomorrow, ADMIN)
    assert tokens.authenticate(database, tokens.hash_of(secret), "") == tokens.Caller("etl", Role.WRITER)
    with database.writing() as connection:
        assert secret not in str(connection.execute(select(table)).all())
        connection.execute(update(table).values(expires=table.c.created - 1))
    with pytest.raises(Unauthorized):
        tokens.authenticate(database, tokens.hash_of(secret), "")


@pytest.mark.parametrize(
    "fault",
    [{"role": "root"}, {"name": "a b"}, {"expires": "2001-01-01T00:00:00Z"}, {"expires": "9999-12-31T23:59:59-10:00"}],
)
def test_a_bad_token_request_issues_nothing(embedded_api, fault):
    name = fresh_name()
    assert embedded_api.http.post("/v1/tokens", json={"name": name, "role": "reader"} | fault).status_code == 422
    assert embedded_api.get("/v1/tokens", name=name)["items"] == []


def test_each_role_may_do_only_its_share(embedded_api):
    path = f"/v1/models/{embedded_api.push(arrows('A>B'))}"
    reader, writer = embedded_api.acting_as("reader"), embedded_api.acting_as("writer")
    for_writers = [("POST", f"{path}/versions"), ("PATCH", path), ("DELETE", path), ("POST", f"{path}/restore")]
    for_writers += [(method, f"{path}/aliases/prod") for method in ("PUT", "DELETE")]
    for_admins = [("POST", f"{path}/purge"), ("DELETE", f"{path}?force=true"), ("GET", "/v1/audit")]
    for_admins += [("POST", "/v1/tokens"), ("GET", "/v1/tokens"), ("DELETE", "/v1/tokens/a")]
    assert {reader.http.request(*route).status_code for route in for_writers + for_admins} == {403}
    assert {writer.http.request(*route).status_code for route in for_admins} == {403}
    assert 403 not in {writer.http.request(*route).status_code for route in for_writers}
