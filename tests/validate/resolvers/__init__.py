"""How to configure, start and read each resolver."""

from .base import Resolver
from .bind import Bind
from .coredns import CoreDns
from .dnsdist import Dnsdist
from .knot import KnotResolver
from .pdns import PowerDnsRecursor
from .unbound import Unbound

_KINDS: list[type[Resolver]] = [Unbound, Bind, PowerDnsRecursor, KnotResolver, Dnsdist, CoreDns]
RESOLVERS = {kind.profile: kind for kind in _KINDS}
