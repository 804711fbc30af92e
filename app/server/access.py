"""Telling visitors apart, and letting the presenter in."""

from starlette.requests import HTTPConnection

from ..caller import PRESENTER, Caller, digest, new_secret
from ..config import Config
from ..errors import Refusal
from ..store import Store
from .pairing import Pairing

COOKIE_SECONDS = 180 * 24 * 3600
PAIRED = "paired"  # the note that lists the digests of the phones that were let in by a code


class Access:
    """Outside a classroom everyone is the presenter. In one, a cookie tells people apart."""

    def __init__(self, config: Config, store: Store) -> None:
        self._config = config
        self._store = store
        self._presenters = {row[0] for row in store.read("SELECT digest FROM presenters")}
        self._paired = set((store.note(PAIRED) or "").split())
        # Cookies are shared by all ports of a host, so each data folder names its own.
        self._cookie_name = f"dropout-lab-{digest(str(config.folder.resolve()))[:8]}"
        self.pairing = Pairing()
        self.invitation = new_secret() if config.classroom else None  # the token of the presenter's link

    def identify(self, connection: HTTPConnection) -> tuple[Caller, str | None]:
        """The caller and, for a newcomer, the Set-Cookie header that they will be known by."""
        if not self._config.classroom:
            return Caller(PRESENTER), None
        scheme, _, key = connection.headers.get("authorization", "").partition(" ")
        key_digest = digest(key.strip()) if scheme.lower() == "bearer" else None
        known = connection.cookies.get(self._cookie_name)
        secret = known or new_secret()
        identity = digest(secret)
        if any(digests & {identity, key_digest} for digests in (self._presenters, self._paired)):
            return Caller(PRESENTER), None
        return Caller(identity, key_digest, is_new=not known), None if known else self._cookie(secret)

    async def admit_presenter(self, token: str) -> str:
        """Exchange the link's token, once, for the Set-Cookie header of a presenter."""
        invitation = self.invitation
        if invitation is None or digest(token) != digest(invitation):
            raise Refusal(
                403, "This link has been used, or is out of date. Restart Dropout Lab to get a new one."
            )
        self.invitation = None
        secret = new_secret()
        try:
            await self._store.execute("REPLACE INTO presenters VALUES (?)", [digest(secret)])
        except Refusal:
            self.invitation = invitation
            raise
        self._presenters.add(digest(secret))
        return self._cookie(secret)

    async def admit_by_code(self, code: str) -> None:
        """Make a presenter of the visitor who was shown this code."""
        self._paired.add(self.pairing.take(code))
        await self._store.try_note(PAIRED, " ".join(self._paired))

    async def sign_out_paired(self) -> None:
        """Every phone that a code let in is a student again. Whoever used a presenter's link stays."""
        self._paired.clear()
        await self._store.execute("DELETE FROM notes WHERE name = ?", [PAIRED])

    def _cookie(self, secret: str) -> str:
        rules = f"Path={self._config.prefix or '/'}; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
        secure = "; Secure" if self._config.join_url.startswith("https:") else ""
        return f"{self._cookie_name}={secret}; {rules}{secure}"
