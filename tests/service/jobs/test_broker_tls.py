"""A rediss:// broker gets the password only once it has proved who it is."""

import contextlib

import pytest
from kombu.exceptions import OperationalError

from sepset.jobs.broker import Broker
from sepset.settings import BadSetting, Settings
from sepset.store.database import Database
from sepset.store.migration import migrate
from tests.service.jobs.private_servers import PrivateTlsRedis, missing_program
from tests.serving import eventually, serving

RIGHT_NAME, WRONG_NAME = "IP:127.0.0.1", "DNS:elsewhere.invalid"


@contextlib.contextmanager
def tls_redis(folder, name):
    """Yield the server, a URL of it that has a password, and a count of the times that it was sent one."""
    if missing := missing_program(["redis-server", "openssl"]):
        pytest.skip(f"needs {missing}")
    with PrivateTlsRedis(folder, name) as server, server.client() as client:
        client.execute_command("ACL", "SETUSER", "sepset", "on", ">p@ss", "~*", "&*", "+@all")

        def signed_in():
            return [each for each in client.client_list() if each["user"] == "sepset"]

        yield server, server.tls_url.replace("://", "://sepset:p%40ss@"), signed_in


@pytest.mark.parametrize(
    ("name", "query", "refusal"),
    [
        (RIGHT_NAME, "", "self.signed certificate"),
        (RIGHT_NAME, "ssl_check_hostname=false", "self.signed certificate"),
        (WRONG_NAME, "ssl_ca_certs={}", "mismatch"),
        (RIGHT_NAME, "ssl_ca_certs={}", None),
        (WRONG_NAME, "ssl_ca_certs={}&ssl_check_hostname=false", None),
        (WRONG_NAME, "ssl_cert_reqs=none", None),
    ],
)
def test_the_chain_and_the_name_are_verified_unless_the_url_says_not(name, query, refusal, tmp_path):
    with tls_redis(tmp_path, name) as (server, url, signed_in):
        settings = Settings(home=tmp_path, broker_url=f"{url}?{query.format(server.certificate)}")
        migrate(database := Database(settings))
        app = Broker(settings, database).app
        for connection in (app.connection_for_read(), app.connection_for_write()):
            with connection:
                with pytest.raises(OperationalError, match=refusal) if refusal else contextlib.nullcontext():
                    connection.ensure_connection(max_retries=0)
                assert bool(signed_in()) == (not refusal)


@pytest.mark.parametrize("query", ["ssl_cert_reqs=requierd", "ssl_ca_certs=/missing.pem", f"ssl_ca_certs={__file__}"])
def test_options_that_cannot_work_stop_the_start(query, tmp_path):
    settings = Settings(home=tmp_path, broker_url=f"rediss://:hidden@127.0.0.1:1/0?{query}")
    with pytest.raises(BadSetting, match="SEPSET_BROKER_URL") as refused:
        Broker(settings, Database(settings))
    assert "hidden" not in str(refused.value)


@pytest.mark.parametrize("trusted", [True, False])
def test_jobs_run_either_way_and_the_log_names_a_bad_certificate(trusted, tmp_path):
    with tls_redis(tmp_path, RIGHT_NAME) as (server, url, signed_in):
        url += f"?ssl_ca_certs={server.certificate}" if trusted else ""
        with serving(tmp_path, workers=1, broker_url=url) as api:
            model = {"kind": "markov_network", "variables": ["a"]}
            api.result(api.submit("blanket", model=model, variables=["a"]))
            if trusted:
                eventually(lambda: any(each["cmd"] == "brpop" for each in signed_in()))
            else:
                eventually(lambda: "certificate verify failed" in (tmp_path / "log").read_text())
                assert not signed_in()
