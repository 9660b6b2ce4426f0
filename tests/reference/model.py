"""What a forwarding resolver does, in the plainest terms. It shares no code with the program."""

from collections import Counter, OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reference.rules import Rules
from reference.traffic import AAAA, CNAME, MICROS, SOA, Link, Lookup

FRESH, DUE, STALE, GONE = range(4)
EVERY_TYPE = 0
Key = tuple[str, int, tuple[object, ...]]  # name, type, and whatever else splits entries


@dataclass
class Entry:
    link: Link
    ttl: int
    ends: int  # the second in which its TTL reaches 0
    expiry: int  # the first second in which it is not live
    touched: int
    rrsets: tuple[Key, ...]  # the shared ones that it needs


@dataclass
class Copy:
    """Of a shared RRset."""

    ends: int
    target: str


@dataclass
class Fetch:
    ready: int  # microseconds
    question: Key
    asked: Key  # where the cached aliases ended
    links: tuple[Link, ...]
    state: int  # of the lookup that started it
    failed: bool
    behind: Key | None = None  # the question, as the cache behind has it


@dataclass
class Reply:
    ready: int
    failed: bool
    counts: tuple[str, ...] = ()  # of hits, stale_hits and joined


class Resolver:
    def __init__(self, rules: Rules, capacity: int | None, fetch_micros: int,
                 behind: "Resolver | None" = None) -> None:
        self.rules, self.fetch_micros, self.behind = rules, fetch_micros, behind
        self.capacities = [capacity, capacity and max(1, capacity // rules.negative_divisor)]
        self.pools: list[OrderedDict[Key, Entry]] = [OrderedDict(), OrderedDict()]
        self.shared: dict[Key, Copy] = {}
        self.last_given: dict[Key, tuple[Link, ...]] = {}  # by upstream, for the targets of aliases
        self.fetches: list[Fetch] = []  # by when they are ready
        self.counts: Counter[str] = behind.counts if behind else Counter()
        self.micros = self.now = self.swept = 0

    def run(self, lookups: list[Lookup]) -> Counter[str]:
        layers = [self, *filter(None, [self.behind])]
        for lookup in lookups:
            self.advance_to(lookup.micros)
            for layer in layers:
                layer.sweep()
            reply = self.resolve(lookup)
            self.counts.update(reply.counts, failed=reply.failed,
                               waited_micros=0 if reply.failed else reply.ready - lookup.micros)
        self.advance_to(self.micros + self.fetch_micros)
        for layer in layers:
            layer.trim()
        self.counts["entries"] = sum(len(pool) for layer in layers for pool in layer.pools)
        return self.counts

    def advance_to(self, micros: int) -> None:
        while self.fetches and self.fetches[0].ready <= micros:
            self.set_time(self.fetches[0].ready)
            self.receive(self.fetches.pop(0))
        self.set_time(micros)

    def set_time(self, micros: int) -> None:
        self.micros, self.now = micros, micros // MICROS
        if self.behind:
            self.behind.advance_to(micros)

    def sweep(self) -> None:
        """These caches are so small that a sweep of the coldest entries sees them all."""
        due = self.now - self.now % self.rules.sweep_interval if self.rules.sweep_interval else 0
        if due <= self.swept:
            return
        self.swept = due
        for pool in self.pools:
            for key in [key for key in pool if pool[key].expiry <= due - self.rules.stale_window]:
                del pool[key]
        self.trim()

    def trim(self) -> None:
        for pool, capacity in zip(self.pools, self.capacities):
            while capacity and len(pool) > capacity:
                pool.popitem(last=False)

    def key_of(self, lookup: Lookup) -> Key:
        rules, flags = self.rules, lookup.flags
        cd_splits = rules.cd_splits == "all" or (rules.cd_splits == "aaaa" and lookup.qtype == AAAA)
        subnet = {"off": None, "source": lookup.subnet, "scope": lookup.subnet is None}[rules.ecs]
        packet = flags & {"ad", "no-rd", "no-edns"}, lookup.transport == "tcp"
        return lookup.name, lookup.qtype, (subnet, cd_splits and "cd" in flags, rules.do_splits and
                                           "do" in flags, rules.packet_splits and packet)

    def resolve(self, lookup: Lookup) -> Reply:
        question = self.key_of(lookup)
        state, asked, failed = self.ask(question)
        under_way = [fetch for key in (question, asked) for fetch in self.fetches
                     if self.rules.joins_fetches and key in (fetch.question, fetch.asked)]
        if state != GONE:
            if state != FRESH and not under_way:
                self.fetch(lookup, question, asked, state)
            return Reply(self.micros, failed, ("hits", "stale_hits")[:1 + (state == STALE)])
        if self.can_rebuild(question):
            if lookup.answer[-1].kind != "servfail":
                self.receive(Fetch(self.micros, question, asked, lookup.answer, GONE, False))
            return Reply(self.micros, False)
        if under_way:
            return Reply(under_way[0].ready, under_way[0].failed, ("joined",))
        return self.fetch(lookup, question, asked, GONE)

    def chain(self, question: Key) -> Iterator[tuple[Key, OrderedDict[Key, Entry], Key]]:
        """Each name's question, and the pool and key that answer it. An empty pool if none do."""
        name, qtype, rest = question
        while name:
            types = (qtype, EVERY_TYPE, CNAME) if self.rules.storage == "rrsets" else (qtype,)
            held = [(pool, key) for key in ((name, rtype, rest) for rtype in types)
                    for pool in reversed(self.pools) if self.state(pool.get(key)) != GONE]
            nowhere: tuple[OrderedDict[Key, Entry], Key] = OrderedDict(), question
            pool, key = min(held, key=lambda at: self.state(at[0][at[1]])) if held else nowhere
            yield (name, qtype, rest), pool, key
            name = pool[key].link.target if pool else ""

    def ask(self, question: Key) -> tuple[int, Key, bool]:
        """The worst state along the chain, its first link that is not fresh, and if it failed."""
        worst, asked = FRESH, question
        for link, pool, key in self.chain(question):
            asked = link if worst == FRESH else asked
            worst = max(worst, self.state(pool.get(key)))
            if not pool:
                return GONE, asked, False
            self.touch(pool, key)
        return worst, asked, pool[key].link.kind == "servfail"

    def ttl_left(self, question: Key) -> int | None:
        entries = [pool.get(key) for _, pool, key in self.chain(question)]
        last_second = self.rules.last_second == "always"
        return None if None in entries else min(
            entry.expiry - last_second - self.now if self.state(entry) <= DUE
            else self.rules.stale_ttl for entry in entries if entry)

    def state(self, entry: Entry | None) -> int:
        rules = self.rules
        if entry is None or self.now >= entry.expiry:
            may_be_stale = entry and self.now - entry.expiry < rules.stale_window
            return STALE if entry and may_be_stale and entry.link.kind != "servfail" else GONE
        if not all(self.is_live(self.shared[key].ends) for key in entry.rrsets):
            return GONE
        kinds = ["alias", "data"] + ["nodata", "nxdomain"] * rules.prefetches_negative
        window = entry.ttl * rules.prefetch_percent // 100 + rules.prefetch_seconds
        is_due = (rules.prefetch_percent + rules.prefetch_seconds > 0 and entry.link.kind in kinds
                  and entry.ttl >= rules.prefetch_least_ttl and entry.ends - self.now <= window)
        return DUE if is_due else FRESH

    def touch(self, pool: OrderedDict[Key, Entry], key: Key) -> None:
        entry = pool[key]
        if self.now - entry.touched >= self.rules.touch_interval or self.state(entry) != FRESH:
            entry.touched = self.now
            pool.move_to_end(key)

    def is_live(self, ends: int) -> bool:
        return self.now < ends + (self.rules.last_second == "always")

    def can_rebuild(self, question: Key) -> bool:
        """Whether live shared aliases lead to a live message."""
        name, qtype, rest = question
        while True:
            alias = self.shared.get((name, CNAME, rest[:1]))
            if not alias or not self.is_live(alias.ends):
                return False
            name = alias.target
            entry = self.pools[0].get((name, qtype, rest))
            if entry and self.state(entry) <= DUE and entry.link.kind != "servfail":
                self.touch(self.pools[0], (name, qtype, rest))
                return True

    def fetch(self, lookup: Lookup, question: Key, asked: Key, state: int) -> Reply:
        links = lookup.answer
        names = [link.name for link in links]
        if asked[0] in names:
            links = links[names.index(asked[0]):]
        elif links[-1].kind != "servfail":
            links = self.last_given.get(asked, links)
        for at in range(1, len(links)):
            self.last_given[links[at].name, question[1], question[2]] = links[at:]
        reply = Reply(self.micros + self.fetch_micros, links[-1].kind == "servfail")
        first = links[:1] if self.rules.storage == "rrsets" else links
        if state == DUE and not self.lifetime(first):
            return reply
        if self.behind:
            reply = self.behind.resolve(lookup)
        else:
            self.counts.update(upstream_fetches=1, prefetches=state == DUE)
        self.fetches.append(Fetch(reply.ready, question, asked, links, state, reply.failed,
                                  self.behind.key_of(lookup) if self.behind else None))
        self.fetches.sort(key=lambda fetch: fetch.ready)
        self.advance_to(self.micros)
        return reply

    def lifetime(self, links: tuple[Link, ...]) -> int:
        rules = self.rules
        if rules.min_ttl_rejects and any(link.ttl < rules.min_ttl for link in links
                                         if link.kind != "servfail"):
            return 0
        if links[-1].kind == "servfail":
            return rules.servfail_ttl
        return min(min(max(link.ttl, rules.min_ttl), rules.max_ttl)
                   if link.kind in ("alias", "data") else
                   min(max(link.ttl, rules.min_negative_ttl), rules.max_negative_ttl)
                   for link in links)

    def receive(self, fetch: Fetch) -> None:
        links, (name, qtype, rest) = fetch.links, fetch.question
        if self.behind and fetch.failed:
            links = (Link(name, "servfail"),)
        last, was_served = links[-1], fetch.state != GONE
        if last.kind == "servfail" and (was_served or not fetch.failed):
            return
        if self.rules.storage == "rrsets":
            for link in links:
                covers = link.kind == "nxdomain" and self.rules.nxdomain_covers_types
                key = link.name, CNAME if link.target else EVERY_TYPE if covers else qtype, rest
                self.store(key, link, self.lifetime((link,)), was_served)
            return
        lifetime, rrsets = self.lifetime(links), []
        if self.behind and fetch.behind and lifetime and not fetch.failed:
            if (left := self.behind.ttl_left(fetch.behind)) is not None:
                lifetime = self.lifetime((replace(last, ttl=left),))
        if self.rules.storage == "shared" and last.kind != "servfail":
            lifetime = self.lifetime((last,))
            for link in reversed(links):
                key, left = self.share(link, fetch)
                rrsets.append(key)
                if link.kind in ("alias", "data") or self.rules.messages_end_with_rrsets:
                    lifetime = min(lifetime, left)
                if link is last and len(links) > 1:
                    self.store((last.name, qtype, rest), last, lifetime, False, tuple(rrsets))
        self.store(fetch.question, last, lifetime, was_served, tuple(rrsets),
                   is_wanted=self.rules.storage == "shared" and not was_served)

    def share(self, link: Link, fetch: Fetch) -> tuple[Key, int]:
        """How long an RRset has left. A live copy stays, unless a prefetch would not outlast it."""
        lifetime, (_, qtype, rest) = self.lifetime((link,)), fetch.question
        key: Key = ((link.name, CNAME if link.target else qtype, rest[:1])
                    if link.kind in ("alias", "data") else (link.name, SOA, ()))
        copy, message = self.shared.get(key), self.pools[0].get(fetch.question)
        must_outlast = max(self.now, message.expiry if message else 0)
        if (copy and self.is_live(copy.ends) and copy.target == link.target
                and (fetch.state != DUE or copy.ends > must_outlast)):
            return key, copy.ends - self.now
        if lifetime:
            self.shared[key] = Copy(self.now + lifetime, link.target)
        return key, lifetime

    def store(self, key: Key, link: Link, lifetime: int, was_served: bool,
              rrsets: tuple[Key, ...] = (), is_wanted: bool = False) -> None:
        rules = self.rules
        which = rules.negative_pool and link.kind not in ("alias", "data")
        pool = self.pools[which]
        held, state = pool.get(key), self.state(pool.get(key))
        if held and (state == GONE or not was_served):
            self.touch(pool, key)
        if held and state != GONE:
            is_current = state == FRESH and held.link.target == link.target and not is_wanted
            if is_current or lifetime == 0 or link.kind == "servfail":
                return
        is_full = len(pool) == self.capacities[which] and not rules.trims_at_sweeps
        if held and not rules.renews_when_full and (is_full or lifetime == 0):
            return
        if lifetime == 0:
            pool.pop(key, None)
            return
        if is_full and not held:
            if rules.policy == "refuse":
                return
            pool.popitem(last=False)
        is_late = rules.last_second == "late" and self.micros % MICROS >= MICROS // 2
        ends = self.now + lifetime
        pool[key] = Entry(link, lifetime, ends, ends + (is_late or rules.last_second == "always"),
                          self.now, rrsets)


def resolver(rules: Rules, capacity: int | None, fetch_micros: int,
             front: Rules | None = None) -> Resolver:
    """With its packet cache or a front of the same capacity, if it has either."""
    back = Resolver(rules, capacity, fetch_micros)
    front = front or rules.packet_cache()
    return Resolver(front, capacity, fetch_micros, back) if front else back
