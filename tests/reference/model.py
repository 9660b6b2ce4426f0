"""What a resolver does, in the plainest terms. It shares no code with the program."""

from collections import Counter, OrderedDict
from dataclasses import dataclass

from reference.rules import Rules
from reference.traffic import AAAA, CNAME, MICROS, Link, Lookup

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


@dataclass
class Fetch:
    ready: int  # microseconds
    question: Key
    asked: Key  # where the cached aliases ended
    links: tuple[Link, ...]
    state: int  # of the lookup that started it


class Resolver:
    def __init__(self, rules: Rules, capacity: int | None, fetch_micros: int) -> None:
        self.rules, self.capacity, self.fetch_micros = rules, capacity, fetch_micros
        self.pools: list[OrderedDict[Key, Entry]] = [OrderedDict(), OrderedDict()]
        self.shared: dict[Key, tuple[int, str]] = {}  # when each RRset ends, and an alias's target
        self.last_given: dict[Key, tuple[Link, ...]] = {}  # by upstream, for the targets of aliases
        self.fetches: list[Fetch] = []
        self.counts: Counter[str] = Counter()
        self.micros = self.now = self.swept = 0

    def run(self, lookups: list[Lookup]) -> Counter[str]:
        for lookup in lookups:
            self.advance_to(lookup.micros)
            self.sweep()
            ready, failed = self.resolve(lookup)
            self.counts.update(failed=failed, waited_micros=0 if failed else ready - lookup.micros)
        self.advance_to(self.micros + self.fetch_micros)
        self.counts["entries"] = sum(map(len, self.pools))
        return self.counts

    def advance_to(self, micros: int) -> None:
        while self.fetches and self.fetches[0].ready <= micros:
            self.micros, self.now = self.fetches[0].ready, self.fetches[0].ready // MICROS
            self.receive(self.fetches.pop(0))
        self.micros, self.now = micros, micros // MICROS

    def sweep(self) -> None:
        due = self.now - self.now % self.rules.sweep_interval if self.rules.sweep_interval else 0
        for pool in self.pools if due > self.swept else []:
            for key in [key for key in pool if pool[key].expiry <= due - self.rules.stale_window]:
                del pool[key]
        self.swept = due

    def key_of(self, lookup: Lookup) -> Key:
        rules, flags = self.rules, lookup.flags
        cd_splits = rules.cd_splits == "all" or (rules.cd_splits == "aaaa" and lookup.qtype == AAAA)
        subnet = {"off": None, "source": lookup.subnet, "scope": lookup.subnet is None}[rules.ecs]
        packet = flags & {"ad", "no-rd", "no-edns"}, lookup.transport == "tcp"
        return lookup.name, lookup.qtype, (subnet, cd_splits and "cd" in flags, rules.do_splits and
                                           "do" in flags, rules.packet_splits and packet)

    def resolve(self, lookup: Lookup) -> tuple[int, bool]:
        """When the client has its reply, and whether that is a failure."""
        question = self.key_of(lookup)
        state, asked, failed = self.ask(question)
        under_way = [fetch for key in (question, asked) for fetch in self.fetches
                     if self.rules.joins_fetches and key in (fetch.question, fetch.asked)]
        if state != GONE:
            self.counts.update(hits=1, stale_hits=state == STALE)
            if state != FRESH and not under_way:
                self.fetch(lookup, question, asked, state)
            return self.micros, failed
        if self.can_rebuild(question):
            if lookup.answer[-1].kind != "servfail":
                self.receive(Fetch(self.micros, question, asked, lookup.answer, GONE))
            return self.micros, False
        self.counts["joined"] += bool(under_way)
        fetch = under_way[0] if under_way else self.fetch(lookup, question, asked, GONE)
        return fetch.ready, fetch.links[-1].kind == "servfail"

    def ask(self, question: Key) -> tuple[int, Key, bool]:
        """The worst state along the chain, its first link that is not fresh, and if it failed."""
        name, qtype, rest = question
        worst, asked = FRESH, question
        while True:
            types = (qtype, EVERY_TYPE, CNAME) if self.rules.storage == "rrsets" else (qtype,)
            held = [(pool, key) for key in ((name, rtype, rest) for rtype in types)
                    for pool in reversed(self.pools) if key in pool]
            pool, key = min(held, key=lambda at: self.state(at[0][at[1]]), default=(None, question))
            state = GONE if pool is None else self.state(pool[key])
            if worst == FRESH:
                asked = name, qtype, rest
            worst = max(worst, state)
            if pool is None or state == GONE:
                return GONE, asked, False
            self.touch(pool, key)
            if not pool[key].link.target:
                return worst, asked, pool[key].link.kind == "servfail"
            name = pool[key].link.target

    def state(self, entry: Entry | None) -> int:
        rules = self.rules
        if entry is None or self.now >= entry.expiry:
            may_be_stale = entry and self.now - entry.expiry < rules.stale_window
            return STALE if entry and may_be_stale and entry.link.kind != "servfail" else GONE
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
            ends, name = self.shared.get((name, CNAME, rest[:1]), (-1, ""))
            if not self.is_live(ends):
                return False
            entry = self.pools[0].get((name, qtype, rest))
            if entry and self.state(entry) <= DUE and entry.link.kind != "servfail":
                self.touch(self.pools[0], (name, qtype, rest))
                return True

    def fetch(self, lookup: Lookup, question: Key, asked: Key, state: int) -> Fetch:
        links = lookup.answer
        names = [link.name for link in links]
        if asked[0] in names:
            links = links[names.index(asked[0]):]
        elif links[-1].kind != "servfail":
            links = self.last_given.get(asked, links)
        for at in range(1, len(links)):
            self.last_given[links[at].name, question[1], question[2]] = links[at:]
        fetch = Fetch(self.micros + self.fetch_micros, question, asked, links, state)
        first = links[:1] if self.rules.storage == "rrsets" else links
        if state != DUE or self.lifetime(first) > 0:
            self.counts.update(upstream_fetches=1, prefetches=state == DUE)
            self.fetches.append(fetch)
        return fetch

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
        links, last, (_, qtype, rest) = fetch.links, fetch.links[-1], fetch.question
        was_served = fetch.state != GONE
        if last.kind == "servfail" and was_served:
            return
        if self.rules.storage == "rrsets":
            for link in links:
                covers = link.kind == "nxdomain" and self.rules.nxdomain_covers_types
                key = link.name, CNAME if link.target else EVERY_TYPE if covers else qtype, rest
                self.store(key, link, self.lifetime((link,)), was_served)
            return
        lifetime = self.lifetime(links)
        if self.rules.storage == "shared":
            left = [self.share(link, fetch) for link in links]
            if len(links) > 1:
                self.store((last.name, qtype, rest), last, left[-1], False)
            lifetime = min(left)
        self.store(fetch.question, last, lifetime, was_served)

    def share(self, link: Link, fetch: Fetch) -> int:
        """How long an RRset has left. A live copy stays, unless a prefetch would not outlast it."""
        lifetime, (_, qtype, rest) = self.lifetime((link,)), fetch.question
        if link.kind not in ("alias", "data"):
            return lifetime
        key = link.name, CNAME if link.target else qtype, rest[:1]
        ends, _ = self.shared.get(key, (-1, ""))
        message = self.pools[0].get(fetch.question)
        outlasts = ends > max(self.now, message.expiry if message else 0)
        if not (outlasts if fetch.state == DUE else self.is_live(ends)):
            ends = self.now + lifetime
        self.shared[key] = min(ends, self.now + lifetime), link.target
        return self.shared[key][0] - self.now

    def store(self, key: Key, link: Link, lifetime: int, was_served: bool) -> None:
        rules = self.rules
        pool = self.pools[rules.negative_pool and link.kind not in ("alias", "data")]
        held, state = pool.get(key), self.state(pool.get(key))
        if held and (state == GONE or not was_served):
            self.touch(pool, key)
        if held and state != GONE:
            is_current = state == FRESH and held.link.target == link.target
            if is_current or lifetime == 0 or link.kind == "servfail":
                return
        is_full = len(pool) == self.capacity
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
                          self.now)
