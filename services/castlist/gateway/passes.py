"""A pass: the cookie by which `<img>` and `<video>`, which send no header, read pictures and nothing else."""

import hmac
import time
from dataclasses import dataclass, field

from starlette.requests import HTTPConnection
from starlette.responses import Response

PASS_SECONDS = 3600
"""The page renews its pass long before, so this is how long one outlasts a closed tab."""


@dataclass(frozen=True)
class Passes:
    """A pass is its expiry, signed with the token. Any replica can check it, and a new token voids it."""

    token: str = field(repr=False)

    def grant(self, request: HTTPConnection, response: Response) -> None:
        expiry = str(int(time.time()) + PASS_SECONDS)
        response.set_cookie(
            self._cookie,
            f"{expiry}.{self._signed(expiry)}",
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
        expiry, _, signature = request.cookies.get(self._cookie, "").partition(".")
        is_ours = hmac.compare_digest(signature.encode(), self._signed(expiry).encode())
        return is_ours and time.time() < int(expiry)

    @property
    def _cookie(self) -> str:
        """A host's ports share their cookies, and two reviews with two tokens may be open at once."""
        return f"castlist-{self._signed('name')[:12]}"

    def _signed(self, text: str) -> str:
        return hmac.new(self.token.encode(), f"pass {text}".encode(), "sha256").hexdigest()
