"""A pass: the cookie by which `<img>` and `<video>`, which send no header, read pictures and nothing else."""

import hashlib
from dataclasses import dataclass, field

from itsdangerous import TimestampSigner
from starlette.requests import HTTPConnection
from starlette.responses import Response

PASS_SECONDS = 3600
"""The page renews its pass long before, so this is how long one outlasts a closed tab."""


@dataclass(frozen=True)
class Passes:
    """A pass is a time, signed with the token. Any replica can check it, and a new token voids it."""

    token: str = field(repr=False)

    def grant(self, request: HTTPConnection, response: Response) -> None:
        response.set_cookie(
            self._cookie,
            self._signer.sign("pass").decode(),
            max_age=PASS_SECONDS,
            path=None,  # the browser then keeps it to the granting route's folder, under any proxy's prefix
            secure=request.headers.get("origin", "").startswith("https:"),  # TLS ends at a proxy
            httponly=True,
            samesite="strict",
        )

    def is_shown_by(self, request: HTTPConnection) -> bool:
        # To SameSite, another port of the same host is the same site.
        if request.headers.get("sec-fetch-site") in ("same-site", "cross-site"):
            return False
        return self._signer.validate(request.cookies.get(self._cookie, ""), max_age=PASS_SECONDS)

    @property
    def _cookie(self) -> str:
        """A host's ports share their cookies, and two reviews with two tokens may be open at once."""
        return f"castlist-{self._signer.get_signature('name').decode()[:12]}"

    @property
    def _signer(self) -> TimestampSigner:
        return TimestampSigner(self.token, salt="pass", digest_method=hashlib.sha256)
