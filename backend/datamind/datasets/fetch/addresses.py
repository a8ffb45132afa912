"""Which addresses a URL from someone else may reach."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from datamind.errors import UnreadableData

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[Sequence[str]]]

GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Reserved ranges that `is_global` lets through in some versions of Python.
RESERVED = [ip_network(network) for network in ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "3fff::/20")]


async def resolve(host: str) -> list[str]:
    answers = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in network for network in RESERVED)


def literal(host: str) -> Address | None:
    """The address that a host spells out, in any form that a socket would take: 127.1, 0x7f000001, 2130706433."""
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host.removesuffix(".")))
    return None


async def checked_addresses(host: str, resolver: Resolver, private_hosts: Collection[str]) -> list[Address]:
    """The host's addresses, provided that all are public or that the user has vouched for the host."""
    spelled = literal(host)
    addresses = [spelled] if spelled else [ip_address(answer) for answer in await resolver(host)]
    if host.removesuffix(".") not in private_hosts and not all(map(is_public, addresses)):
        raise UnreadableData(
            f"It leads to {host}, which is a private or local address. "
            "Upload the file, or add that host to DATAMIND__FETCH__PRIVATE_HOSTS."
        )
    return addresses
