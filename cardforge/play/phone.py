"""Serves a game's page to a phone, in the screen's own event loop, so nothing needs a lock."""

import asyncio
import logging
import re
import secrets
import socket
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from hashlib import sha256
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from itertools import chain
from pathlib import Path
from typing import Protocol

import ifaddr
import msgspec
import segno
import uvicorn
from markupsafe import Markup
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from cardforge.model.errors import CardforgeError, quoted
from cardforge.system.cache import read_cached, write_cached
from cardforge.terminal.lines import Line, blocks, plain
from cardforge.terminal.output import Json

# Home routers use the first, and containers and VPNs mostly the others.
_PRIVATE = [*map(ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12"))]
_VIRTUAL = re.compile(
    r"^(docker|veth|br-|bridge|virbr|vmnet|vbox|lx[cd]|u?tun|tap|wg|zt|ppp|tailscale)"
    r"|virtual|vmware|hyper-v|vpn|wireguard",
    re.IGNORECASE,
)

_LONGEST_TAP, _LONGEST_HEAD = 1_900, 16_384
_SILENCE = 5.0
"""Seconds after which a phone no longer counts as connected."""
_SECRET = re.compile(r"[\w-]{16}")
_MOST_CONNECTIONS = 100
_NOTICE = Markup('<!doctype html><meta name="viewport" content="width=device-width"><h2>{}</h2>')
_FILES = {
    "": ("page.html", "text/html"),
    "page.css": ("page.css", "text/css"),
    "page.js": ("page.js", "text/javascript"),
}
_HEADERS = [
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
]


def own_address() -> IPv4Address:
    """Finds this computer's address on a private network, never one on the internet."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), rank, IPv4Address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        for rank, network in enumerate(_PRIVATE)
        if isinstance(each.ip, str) and IPv4Address(each.ip) in network
    ]
    if not found:
        raise CardforgeError(
            "this machine is on no private network; join the phone's Wi-Fi or hotspot, "
            "or name an address with --host"
        )
    return min(found)[-1]


def listen(host: str | None, port: int) -> tuple[socket.socket, str]:
    """Opens a socket, and gives its place in a URL too. Port 0 is any free one."""
    address = own_address() if host is None else _typed(host)
    shown = own_address() if address.is_unspecified else address
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    try:
        listener = socket.create_server((str(address), port), family=family)
    except OSError as error:
        cause = str(error.strerror or error).partition(" (while")[0]
        raise CardforgeError(
            f"cannot listen on {address}, port {port or 'any'}: {cause}; "
            "choose another --host or --port"
        ) from None
    name = f"[{shown}]" if shown.version == 6 else shown
    return listener, f"{name}:{listener.getsockname()[1]}"


def _typed(host: str) -> IPv4Address | IPv6Address:
    try:
        return ip_address("127.0.0.1" if host == "localhost" else host.strip("[] "))
    except ValueError:
        raise CardforgeError(
            f"--host takes an address of this machine, such as 192.168.1.20, not {quoted(host)}"
        ) from None


class Tap(msgspec.Struct, frozen=True):
    revision: int
    """Of the view that was tapped. A tap on an older one is late."""
    verb: str
    number: int = 0
    id: str = ""
    """The same each time that the phone tries to deliver it."""
    at: float | None = None
    """When it was made, by the clock that the views carry."""
    turn: int = 0
    """With `seats` and `text`, what a remark is about and says."""
    seats: tuple[int, ...] = ()
    text: str = ""


class PhonePage(Protocol):
    folder: Path
    """Holds page.html, page.css and page.js."""
    moved: str
    """What a phone reads at an address that serves no game."""

    def view(self, device: str) -> Json:
        """Gives all that this phone may see and do."""

    def is_late(self, tap: Tap) -> bool: ...

    def tap(self, tap: Tap, device: str) -> str:
        """Gives the reason if it is refused."""


class PhoneServer:
    """Serves a resumed game at its former address if it can, so that its phones find it again."""

    def __init__(self, page: PhonePage, host: str | None, port: int, uid: str) -> None:
        self._page = page
        memo = f"phone/{sha256(uid.encode()).hexdigest()[:32]}"
        secret, _, former_port = read_cached(memo).decode(errors="replace").partition(" ")
        # 96 bits, which leave the QR code small enough for a window of 80 by 24.
        self._secret = secret if _SECRET.fullmatch(secret) else secrets.token_urlsafe(12)
        listening = None
        with suppress(CardforgeError, ValueError, OverflowError):
            listening = listen(host, port or int(former_port))
        self._socket, place = listening or listen(host, port)
        write_cached(memo, f"{self._secret} {self._socket.getsockname()[1]}".encode())
        self.address = f"http://{place}/{self._secret}/"
        self.wants_code = True
        """Whether the screen is to show the QR code. Not once a phone has joined."""
        self._heard: dict[str, float] = {}
        self._last_taps: dict[str, str] = {}
        rows = segno.make_qr(self.address, error="l").matrix_iter(border=2)
        # The light dots are the drawn ones, so that it scans on a dark terminal without colour.
        light = blocks([[not dark for dark in row] for row in rows])
        self.code: list[Line] = [plain(line, "fg:#ffffff bg:#000000") for line in light]

    @property
    def connected(self) -> list[str]:
        """The devices, each by the random name that it gave itself."""
        return [name for name, at in self._heard.items() if time.monotonic() - at < _SILENCE]

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        app = Starlette(routes=[Route("/{path:path}", self._answer, methods=["GET", "POST"])])
        # A stray request must not write over the screen.
        logging.getLogger("uvicorn.error").disabled = True
        config = uvicorn.Config(
            app,
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            headers=_HEADERS,
            limit_concurrency=_MOST_CONNECTIONS,
            h11_max_incomplete_event_size=_LONGEST_HEAD,
            timeout_graceful_shutdown=1,
        )
        server = _GuestServer(config)
        task = asyncio.create_task(server.serve([self._socket]))
        try:
            yield
        finally:
            server.should_exit = True
            await task

    async def _answer(self, request: Request) -> Response:
        secret, slash, name = request.path_params["path"].partition("/")
        if not secrets.compare_digest(secret.encode(errors="replace"), self._secret.encode()):
            is_old_address = _SECRET.fullmatch(secret) and not name
            return HTMLResponse(_NOTICE.format(self._page.moved) if is_old_address else "", 404)
        # The server's own limit holds only for a head that arrives in pieces.
        head = request.scope["query_string"], *chain.from_iterable(request.headers.raw)
        if sum(map(len, head)) > _LONGEST_HEAD:
            return Response(status_code=431, headers={"Connection": "close"})
        if not slash:
            return Response(status_code=307, headers={"Location": f"/{secret}/"})
        device = f"phone {request.headers.get('X-Device', '')[:40]}"
        if request.method == "POST":
            return await self._take(request, device) if name == "tap" else Response(status_code=404)
        if name == "view":
            self.wants_code &= device in self._heard
            self._heard[device] = time.monotonic()
            return JSONResponse(self._page.view(device))
        if name not in _FILES:
            return Response(status_code=404)
        self.wants_code = False
        file, media_type = _FILES[name]
        return Response((self._page.folder / file).read_bytes(), media_type=media_type)

    async def _take(self, request: Request, device: str) -> Response:
        body = b""
        try:
            async for chunk in request.stream():
                if len(body := body + chunk) > _LONGEST_TAP:
                    return Response(status_code=413, headers={"Connection": "close"})
            tap = msgspec.json.decode(body, type=Tap)
        except (msgspec.DecodeError, UnicodeError, RecursionError, ClientDisconnect):
            return Response(status_code=400)
        if tap.id and tap.id == self._last_taps.get(device):  # Only its answer was lost.
            return JSONResponse(self._page.view(device))
        if self._page.is_late(tap):
            return JSONResponse(self._page.view(device), 409)
        if refusal := self._page.tap(tap, device):
            return JSONResponse({**self._page.view(device), "refusal": refusal}, 422)
        self._last_taps[device] = tap.id
        return JSONResponse(self._page.view(device))


class _GuestServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves Ctrl-C to the screen."""
        yield
