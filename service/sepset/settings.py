"""Settings, each read from the environment variable `SEPSET_` and its name in capitals."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_data_path

from sepset import host

MIN_TOKEN_LENGTH = 16
SPARE_BYTES = 256 << 20
"""Allowed beyond the memory limit, for the interpreter's own needs and the answer's JSON."""


class BadSetting(Exception):
    pass


def _setting(parse: Callable[[str], Any], default: Callable[[], Any], secret: bool = False) -> Any:
    return field(default_factory=default, metadata={"parse": parse}, repr=not secret)


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ValueError("it must be a whole number above zero")
    return int(text)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?", text) or not float(text):
        raise ValueError("it must be a number of seconds above zero")
    return float(text)


def _size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([KMGT])I?)?B?", text.upper())
    if not match or not float(match[1]):
        raise ValueError("it must be a number of bytes, or a size such as 512MiB or 4GiB")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def _url(*schemes: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.partition("://")[0] not in schemes:
            raise ValueError(f"it must start with {' or '.join(f'{scheme}://' for scheme in schemes)}")
        try:
            urlsplit(text).port  # noqa: B018
        except ValueError:
            raise ValueError("its port must be a number, and punctuation in a password percent-encoded") from None
        return text

    return parse


def _public_url(text: str) -> str:
    url = _url("http", "https")(text).rstrip("/")
    if len(url) > 255 or not re.fullmatch(r"https?://[^/?#@\s]+(/[\w~-][\w.~-]*)*", url, re.ASCII):
        raise ValueError("it must be a host and a plain path, as in https://example.org/sepset, within 255 characters")
    if urlsplit(url).path.split("/")[1:2] in (["v1"], ["docs"], ["static"]):
        raise ValueError("its path must not start with /v1, /docs or /static, which are the service's own")
    return url


def _token(text: str) -> str:
    if not re.fullmatch(rf"[!-~]{{{MIN_TOKEN_LENGTH},}}", text):
        raise ValueError(f"it must be at least {MIN_TOKEN_LENGTH} ASCII characters, with no spaces")
    return text


def _words(text: str) -> tuple[str, ...]:
    return tuple(word for part in text.split(",") if (word := part.strip()))


def _hosts(text: str) -> tuple[str, ...]:
    hosts = _words(text.lower())
    if not all(re.fullmatch(r"([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:[0-9]+)?", host) for host in hosts):
        raise ValueError("it must be hosts, each with or without a port, as in chat.example.org,10.0.0.5:8080")
    return hosts


def _issuer(text: str) -> str:
    url = urlsplit(_url("http", "https")(text))
    if url.scheme == "http" and url.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ValueError("it must start with https://, unless the provider is on this machine")
    return text


def _memory() -> int:
    return min(4 << 30, host.memory() // 3)


@dataclass(frozen=True)
class Settings:
    home: Path = _setting(lambda text: Path(text).expanduser().absolute(), lambda: user_data_path("sepset"))
    database_url: str = _setting(_url("postgresql", "postgres", "sqlite"), str, secret=True)
    broker_url: str = _setting(_url("redis", "rediss"), str, secret=True)
    admin_token: str = _setting(_token, str, secret=True)
    public_url: str = _setting(_public_url, str)
    threads: int = _setting(_count, host.cores)
    memory_limit: int = _setting(_size, _memory)
    max_job_seconds: float = _setting(_seconds, lambda: 86_400.0)
    lease_seconds: float = _setting(_seconds, lambda: 30.0)
    retention_seconds: float = _setting(_seconds, lambda: 30 * 86_400.0)
    max_open_jobs: int = _setting(_count, lambda: 20_000)
    max_stored_bytes: int = _setting(_size, lambda: 10 << 30)
    max_inline_requests: int = _setting(_count, lambda: 4)
    webhook_hosts: tuple[str, ...] = _setting(_hosts, tuple)
    oidc_issuer: str = _setting(_issuer, str)
    oidc_client_id: str = _setting(str, str)
    oidc_client_secret: str = _setting(str, str, secret=True)
    oidc_scopes: tuple[str, ...] = _setting(_words, lambda: ("email", "profile"))
    oidc_name_claim: str = _setting(str, lambda: "email")
    oidc_group_claims: tuple[str, ...] = _setting(_words, lambda: ("groups", "roles"))
    oidc_admins: tuple[str, ...] = _setting(_words, tuple)
    oidc_writers: tuple[str, ...] = _setting(_words, tuple)
    oidc_readers: tuple[str, ...] = _setting(_words, tuple)

    def __post_init__(self) -> None:
        gives_a_role = self.oidc_admins or self.oidc_writers or self.oidc_readers
        if self.oidc_issuer and not (self.public_url and self.oidc_client_id and gives_a_role):
            raise BadSetting(
                "SEPSET_OIDC_ISSUER also needs SEPSET_PUBLIC_URL, SEPSET_OIDC_CLIENT_ID, and at least one of "
                "SEPSET_OIDC_ADMINS, SEPSET_OIDC_WRITERS and SEPSET_OIDC_READERS."
            )

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        values = {}
        for setting in fields(cls):
            variable = f"SEPSET_{setting.name.upper()}"
            if text := environment.get(variable, "").strip():
                try:
                    values[setting.name] = setting.metadata["parse"](text)
                except ValueError as error:
                    raise BadSetting(
                        f"{variable} is {repr(text) if setting.repr else 'not usable'}; {error}."
                    ) from None
        return cls(**values)

    @property
    def token_file(self) -> Path:
        """Holds the admin token, unless one is set."""
        return self.home / "admin-token"

    @property
    def swept_file(self) -> Path:
        """Touched at every sweep, for the health check of a host that serves no HTTP."""
        return self.home / "swept"

    @property
    def address_file(self) -> Path:
        """Holds the URL of the service that runs from this home, while it does."""
        return self.home / "address"
