"""Signing in, and what a session may do."""

import os
import pty
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from sqlalchemy import select, update

from sepset.problems import Unauthorized
from sepset.repository import sessions
from sepset.repository.tokens import authenticate, hash_of
from sepset.store.database import Now
from sepset.store.tables.sessions import sessions as table
from tests.serving import SEPSET, environment, free_port, fresh_name

QUESTION = {"model": "sprinkler", "statements": ["rain _||_ sprinkler"]}


def signed_in(url, **credentials):
    browser = httpx.Client(base_url=url, trust_env=False)
    browser.headers["Sepset-CSRF"] = browser.post("/sign-in", json=credentials).raise_for_status().json()["csrf"]
    return browser


def test_a_session_has_its_tokens_name_and_role_and_ends_with_it(api):
    name = fresh_name()
    issued = api.call("POST", "/v1/tokens", {"name": name, "role": "reader"})
    browser = signed_in(api.url, token=f" {issued['token']}\n")
    assert browser.get("/session").json().items() >= {"name": name, "role": "reader"}.items()
    assert browser.post("/v1/analyses/independence", json=QUESTION).status_code == 200
    assert browser.delete("/v1/models/sprinkler").status_code == 403
    api.call("DELETE", f"/v1/tokens/{issued['id']}")
    assert browser.get("/v1/models").status_code == 401


def test_signing_out_ends_the_session_and_not_only_the_cookie(api):
    browser = signed_in(api.url, token=api.token)
    copy = dict(browser.cookies)
    assert browser.delete("/session").status_code == 204
    assert not browser.cookies
    browser.cookies.update(copy)
    assert browser.get("/v1/models").status_code == 401


@pytest.mark.parametrize(("origin", "secure"), [("http://sepset.example", False), ("https://sepset.example", True)])
def test_the_cookie_is_hidden_from_scripts_and_other_sites(embedded_api, origin, secure):
    answer = embedded_api.http.post("/sign-in", json={"token": embedded_api.token}, headers={"Origin": origin})
    embedded_api.http.cookies.clear()
    cookie = answer.headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=Strict"} <= {*cookie.split("; ")}
    assert ("Secure" in cookie.split("; ")) == secure
    assert embedded_api.token not in cookie


def test_a_session_needs_its_own_csrf_token_and_the_services_own_pages(embedded_api):
    browser, other = (signed_in(embedded_api.url, token=embedded_api.token) for _ in range(2))
    for proof in (b"", "é".encode(), other.headers["Sepset-CSRF"]):
        answer = browser.post("/v1/analyses/independence", json=QUESTION, headers={"Sepset-CSRF": proof})
        assert answer.json()["code"] == "forbidden"
    for site, status in {"same-origin": 200, "none": 200, "same-site": 403, "cross-site": 403}.items():
        headers = {"Sec-Fetch-Site": site}
        assert browser.get("/v1/models", headers=headers).status_code == status
        assert other.post("/sign-in", json={"token": embedded_api.token}, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": {"token": "wrong"}}, 401),
        ({"json": {"code": "wrong\0"}}, 401),
        ({"json": {}}, 422),
        ({"json": ["token"]}, 422),
        ({"json": {"token": 1}}, 422),
        ({"json": {"token": "a" * 5000}}, 413),
        ({"content": b"{", "headers": {"Content-Type": "application/json"}}, 422),
        ({"data": {"token": "as a form would send it"}}, 415),
    ],
)
def test_a_bad_sign_in_sets_no_cookie(embedded_api, request_, status):
    answer = embedded_api.http.post("/sign-in", **request_)
    assert (answer.status_code, answer.json()["status"]) == (status, status)
    assert "Set-Cookie" not in answer.headers


def test_the_pages_are_open_and_confined_and_pictures_are_closed(embedded_api):
    with httpx.Client(base_url=embedded_api.url, trust_env=False) as stranger:
        for path in ("/", "/static/main.js"):
            policy = stranger.get(path).raise_for_status().headers["Content-Security-Policy"]
            assert "default-src 'none'" in policy
            assert "unsafe" not in policy
        for path in ("/session", "/v1/models/sprinkler/versions/1/picture", "/v1/jobs/1/plot"):
            assert stranger.get(path).status_code == 401


def test_a_code_works_once_however_many_try_it(database):
    code = sessions.issue_code(database, "token hash")
    with ThreadPoolExecutor(6) as pool:
        attempts = [pool.submit(sessions.redeem_code, database, code) for _ in range(6)]
    assert [attempt.result() for attempt in attempts if not attempt.exception()] == ["token hash"]


def test_codes_and_sessions_are_hashed_distinct_and_expire(database):
    code, secret = sessions.issue_code(database, "token hash"), sessions.start(database, "token hash")
    with database.writing() as connection:
        left = dict(connection.execute(select(table.c.hash, table.c.expires - Now())).all())
    assert left == pytest.approx({hash_of(code): 300, hash_of(secret): 7 * 86_400}, abs=60)
    for use, wrong in ((sessions.token_hash_of, code), (sessions.redeem_code, secret)):
        with pytest.raises(Unauthorized):
            use(database, wrong)
    with database.writing() as connection:
        connection.execute(update(table).values(expires=Now() - 1))
    for use, expired in ((sessions.token_hash_of, secret), (sessions.redeem_code, code)):
        with pytest.raises(Unauthorized):
            use(database, expired)


def test_changing_the_admin_token_ends_its_sessions(database):
    token_hash = sessions.token_hash_of(database, sessions.start(database, hash_of("old")))
    assert authenticate(database, token_hash, hash_of("old")).name == "admin"
    with pytest.raises(Unauthorized):
        authenticate(database, token_hash, hash_of("new"))


def test_a_token_keeps_only_its_newest_sessions(database, monkeypatch):
    monkeypatch.setattr(sessions, "MAX_SESSIONS_PER_TOKEN", 3)
    others = sessions.start(database, "another")
    *_, newest = (sessions.start(database, "one") for _ in range(6))
    with database.reading() as connection:
        kept = connection.scalars(select(table.c.hash)).all()
    assert len(kept) == 4
    assert {hash_of(others), hash_of(newest)} <= {*kept}


def test_serve_prints_a_link_to_a_terminal_and_not_to_a_log(embedded_api, tmp_path):
    assert "sign-in?code" not in (embedded_api.home / "log").read_text()
    screen, terminal = pty.openpty()
    command = [SEPSET, "serve", "--port", str(free_port()), "--workers", "0"]
    with subprocess.Popen(command, env=environment(tmp_path), stdout=terminal) as process, os.fdopen(screen) as lines:
        os.close(terminal)
        try:
            url, code = next(filter(None, (re.search(r"(\S+)/#/sign-in\?code=(\S+)", line) for line in lines))).groups()
            browser = signed_in(url, code=code)
            assert browser.get("/session").json()["role"] == "admin"
            assert browser.post("/sign-in", json={"code": code}).status_code == 401
        finally:
            process.terminate()
