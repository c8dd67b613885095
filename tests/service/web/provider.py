"""A small, strict OpenID Connect provider on 127.0.0.1."""

import base64
import contextlib
import hashlib
import secrets
import threading
import time
from urllib.parse import urlencode

from flask import Flask, abort, redirect, request
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey
from werkzeug.serving import make_server

CLIENT = ("sepset", "the-clients-secret")


class Provider:
    """Whoever signs in gets `claims` from the userinfo endpoint. `forged` replaces claims of the ID token."""

    def __init__(self):
        self.key = self.signing_key = RSAKey.generate_key(2048, {"kid": "only"})
        self.url, self.claims, self.forged, self._grants = "", {}, {}, {}

    @contextlib.contextmanager
    def serving(self):
        app = Flask(__name__)
        app.get("/.well-known/openid-configuration")(self.configuration)
        app.get("/keys")(self.keys)
        app.route("/authorize", methods=["GET", "POST"])(self.authorize)
        app.post("/token")(self.token)
        app.get("/userinfo")(self.userinfo)
        server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{server.port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield self
        finally:
            server.shutdown()

    def configuration(self):
        paths = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "userinfo"}
        return {"issuer": self.url, "jwks_uri": f"{self.url}/keys"} | {k: f"{self.url}/{v}" for k, v in paths.items()}

    def keys(self):
        return KeySet([self.key]).as_dict(private=False)

    def authorize(self):
        if request.method == "GET":
            return '<form method="post"><button>Allow</button></form>'
        self._grants[code := secrets.token_hex()] = asked = request.args
        return redirect(f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}", 303)

    def token(self):
        asked = self._grants.pop(request.form["code"], None)
        challenge = base64.urlsafe_b64encode(hashlib.sha256(request.form["code_verifier"].encode()).digest())
        if not asked or (request.authorization.username, request.authorization.password) != CLIENT:
            return {"error": "invalid_grant"}, 400
        if (challenge.decode()[:-1], request.form["redirect_uri"]) != (asked["code_challenge"], asked["redirect_uri"]):
            return {"error": "invalid_grant"}, 400
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT[0], "iat": now, "exp": now + 300, "nonce": asked["nonce"]}
        signed = jwt.encode(
            {"alg": "RS256", "kid": "only"}, claims | {"sub": self.claims["sub"]} | self.forged, self.signing_key
        )
        return {"access_token": "access", "token_type": "Bearer", "id_token": signed}

    def userinfo(self):
        return self.claims if request.authorization.token == "access" else abort(401)
