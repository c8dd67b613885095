"""The OpenID Connect provider: the authorization code flow with PKCE, and what its claims mean here.

An attempt at signing in has one secret, which only the browser keeps. The flow's state, nonce and code verifier all
derive from it, so any process can finish what another began.
"""

import hmac
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.flask_client import OAuth
from flask import Flask
from requests import RequestException

from sepset.problems import Forbidden, Unauthorized, Unavailable
from sepset.repository.access import EVERYONE
from sepset.repository.names import is_group, is_owner
from sepset.repository.people import Person
from sepset.repository.tokens import ADMIN, Role, hash_of
from sepset.settings import Settings
from sepset_core.errors import shown

CALLBACK_PATH = "/sign-in-callback"
TIMEOUT_SECONDS = 10


class Provider:
    def __init__(self, app: Flask, settings: Settings) -> None:
        self._settings, self._callback = settings, settings.public_url + CALLBACK_PATH
        self._client: Any = OAuth(app).register(
            "provider",
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret or None,
            server_metadata_url=f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={
                "scope": " ".join(dict.fromkeys(["openid", *settings.oidc_scopes])),
                "code_challenge_method": "S256",
                "default_timeout": TIMEOUT_SECONDS,
            },
        )

    def authorization_url(self, attempt: str) -> str:
        with _translated_errors():
            url: str = self._client.create_authorization_url(self._callback, **_secrets_of(attempt))["url"]
        return url

    def person(self, attempt: str, answer: Mapping[str, str]) -> Person:
        """Return who has signed in, from the query with which the provider sent the browser back."""
        expected = _secrets_of(attempt)
        if not attempt or not hmac.compare_digest(answer.get("state", "").encode(), expected["state"].encode()):
            raise Unauthorized("This browser did not start the sign-in, or took too long.")
        if not answer.get("code"):
            raise Unauthorized(f"The provider refused, with the error {shown(answer.get('error', ''))}.")
        client = self._client
        with _translated_errors():
            token = client.fetch_access_token(
                self._callback, code=answer["code"], code_verifier=expected["code_verifier"]
            )
            claims = token["userinfo"] = client.parse_id_token(token, expected["nonce"])
            if claims is None:
                raise Unauthorized("The provider sent no ID token.")
            # In this flow a provider may keep the name and the groups out of the ID token.
            further = client.userinfo(token=token) if "userinfo_endpoint" in client.server_metadata else {}
        if "email" in claims and claims["email"] != further.get("email"):
            further.pop("email_verified", None)  # which is about another address
        return person_of({**further, **claims}, self._settings)


def person_of(claims: Mapping[str, Any], settings: Settings) -> Person:
    name, is_address = claims.get(settings.oidc_name_claim), settings.oidc_name_claim == "email"
    if not isinstance(name, str) or not is_owner(name) or name.lower() == ADMIN.name:
        raise Forbidden(f"The claim {shown(settings.oidc_name_claim)} is {shown(name)}, which cannot be a name here.")
    if is_address and (claims.get("email_verified") is not True or "@" not in name):
        raise Forbidden(f"The provider has not verified the address {shown(name)}.")
    values = [claims.get(claim) for claim in settings.oidc_group_claims]
    listed = [group for value in values for group in (value if isinstance(value, list) else [value])]
    groups = {group for group in listed if isinstance(group, str) and is_group(group)}
    givers = {Role.ADMIN: settings.oidc_admins, Role.WRITER: settings.oidc_writers, Role.READER: settings.oidc_readers}
    role = next((role for role, giving in givers.items() if EVERYONE in giving or groups.intersection(giving)), None)
    subject = f"{claims['iss']} {claims['sub']}"
    return Person(name.lower() if is_address else name, is_address, subject, role, sorted(groups))


def _secrets_of(attempt: str) -> dict[str, str]:
    return {purpose: hash_of(f"{purpose} {attempt}") for purpose in ("state", "nonce", "code_verifier")}


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except RequestException as error:
        raise Unavailable(f"The provider cannot be reached: {error}") from None
    except AuthlibBaseError as error:
        raise Unauthorized(f"The provider's answer was refused: {error}") from None
