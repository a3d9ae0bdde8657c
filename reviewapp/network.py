"""Where the server listens, and the addresses that reach it."""

import errno
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr

from reviews.refusal import Refused

Address = IPv4Address | IPv6Address


def free_address(host: str, port: int) -> Address:
    """The host's IP address, once it is known that the port can be had there."""
    if not 0 < port < 65536:
        raise Refused(f"There is no port {port}. Choose one from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # Granian would not complain: on Linux it shares a port with another Granian.
        with socket.create_server((host, port), family=family) as probe:
            return ip_address(probe.getsockname()[0])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refused(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from error
        raise Refused(f"Concord cannot listen on {host}, port {port}: {error.strerror}.") from error


def local_address(address: Address) -> str:
    """The IP address at which this machine reaches a server that listens on `address`."""
    if not address.is_unspecified:
        return str(address)
    return "127.0.0.1" if address.version == 4 else "::1"


def urls(host: str, address: Address, port: int) -> list[str]:
    """What people type to reach a server on that host: for 0.0.0.0, each address that this machine has."""
    hosts = [host]
    if address.is_unspecified:
        own = [ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
        hosts = [str(ip) for ip in own if not (ip.is_loopback or ip.is_link_local)] or [local_address(address)]
    return [f"http://[{name}]:{port}" if ":" in name else f"http://{name.lower()}:{port}" for name in hosts]
