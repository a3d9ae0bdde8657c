from ipaddress import ip_address

import ifaddr
import pytest

from reviewapp import network
from reviews.refusal import Refused


def test_server_for_every_interface_is_reached_at_the_machines_own_addresses(monkeypatch):
    ips = [ifaddr.IP(ip, 24, "eth0") for ip in ["127.0.0.1", "169.254.0.7", "192.0.2.7", ("fe80::1", 0, 2)]]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [ifaddr.Adapter("eth0", "eth0", ips)])
    assert network.urls("0.0.0.0", ip_address("0.0.0.0"), 80) == ["http://192.0.2.7:80"]


def test_ipv6_address_is_bracketed():
    assert network.urls("::1", ip_address("::1"), 8000) == ["http://[::1]:8000"]


@pytest.mark.parametrize("port", [0, -1, 65536])
def test_impossible_port_is_refused(port):
    with pytest.raises(Refused, match="from 1 to 65535"):
        network.free_address("127.0.0.1", port)
