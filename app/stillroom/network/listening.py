"""Open the port of the local API."""

import socket

from stillroom.core.errors import InvalidInput
from stillroom.network.addresses import literal_addresses


def listen(address: str, port: int) -> socket.socket:
    if not literal_addresses(address := "127.0.0.1" if address == "localhost" else address):
        raise InvalidInput("Give an IP address of this computer to listen on, such as 127.0.0.1.")
    try:
        return socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InvalidInput(f"Port {port} of {address} cannot be opened: {cause}.") from None
