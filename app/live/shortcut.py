"""A way past ASGI for the page's messages, which makes a crowd much cheaper to serve.

Through ASGI, each frame and each acknowledgement wakes a task and crosses the middleware. Opening, closing,
pings and all other messages still go that way, as does everything under a server without this class.
"""

from asyncio import BaseTransport
from collections.abc import Callable

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.protocol import State

ACK = b'{"ack":true}'


class Shortcut(WebSocketsSansIOProtocol):
    on_acknowledgement: Callable[[], None] | None = None

    def connection_made(self, transport: BaseTransport) -> None:
        super().connection_made(transport)
        self.app_state = self.app_state | {"shortcut": self}  # reaches the route as socket.state.shortcut

    def handle_text(self, event: Frame) -> None:
        if self.on_acknowledgement and event.fin and event.data == ACK:
            self.on_acknowledgement()
        else:
            super().handle_text(event)

    def write(self, message: bytes) -> None:
        """A client that acknowledges what it has not read is dropped, or its messages would pile up here."""
        if not self.writable.is_set():
            self.transport.abort()
        elif self.conn.state is State.OPEN and not self.transport.is_closing():
            self.conn.send_binary(message)
            self.transport.writelines(self.conn.data_to_send())
