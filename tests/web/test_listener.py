import socket

from teddy.settings import Settings
from teddy_web.server import listen
from tests.support.servers import free_port


def test_a_reply_is_not_held_back_for_an_acknowledgement(tmp_path):
    with (
        listen(Settings(home=tmp_path, port=free_port())) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
