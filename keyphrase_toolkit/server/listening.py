"""The socket. It is opened before any model is loaded, so that a port in use shows at once."""

import errno
import ipaddress
import os
import socket

from keyphrase_toolkit.core.errors import SettingError, first_line, spelled


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    other_host = f"Give {spelled('host')} an address of this machine"
    try:
        [(*_, address), *_] = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise SettingError(
            f"the host {host!r} is unknown: {first_line(error)}", other_host
        ) from error
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        remedy = f"Choose another {spelled('port')}; 0 takes any that is free"
        if error.errno == errno.EADDRNOTAVAIL:
            remedy = other_host
        reason = os.strerror(error.errno or errno.EINVAL).lower()
        raise SettingError(f"cannot listen on port {port} of {host}: {reason}", remedy) from error
    # Connections inherit this. Without it an answer's body waits 40 ms for its head's receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback
