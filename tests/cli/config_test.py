"""--config: each dialect must do as the same settings do on the command line."""

import shutil
import unittest
from pathlib import Path

from support.program import CAPTURE, TESTDATA, ProgramTest, codes
from support.tools import lack

SMALL = TESTDATA / "pdns-small.pcap.zst"


def sets(*settings):
    return [word for setting in settings for word in ("--set", setting)]


def taken(report):
    return {setting["name"]: setting["value"] for setting in report["config"]["settings"]}


def doubted(report):
    return [(Path(line["file"]).name, line["line"]) for line in report["config"]["not_understood"]]


class ConfigTest(ProgramTest):
    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name

    def replay(self, config, *flags):
        return self.report("replay", SMALL, "--config", config, *flags)

    def assert_acts_as(self, config, resolver, *flags):
        """The file's name says nothing, in these tests."""
        report = self.replay(config)
        wanted = self.report("replay", SMALL, "--resolver", resolver, *flags)
        self.assertEqual(report["settings"]["resolver"], wanted["settings"]["resolver"])
        for key in "cache", "pools":
            self.assertEqual(report.get(key), wanted.get(key))
        for key in "min_ttl", "max_ttl", "max_negative_ttl", "prefetch", "serve_stale", "ecs":
            self.assertEqual(report["settings"][key], wanted["settings"][key], key)
        return report


class DialectsTest(ConfigTest):
    def test_unbound(self):
        self.write("d/a.conf", "server:\n\tmsg-cache-size: 1m\n\tcache-min-ttl:10 # prefetch: no")
        self.write("d/b.conf", 'forward-zone:\n name: "corp."\n forward-addr: fd00::1\n'
                   "forward-zone: forward-addr: 192.0.2.1 name: '.'\n")
        report = self.assert_acts_as(self.write("main", """\
include-toplevel: "d/*.conf"
server: verbosity: 1 prefetch: "yes"
  msg-cache-size: 64k
  local-data: 'a. TXT "# no comment"'
  # rrset-cache-size: 1k
"""), "unbound", "--recursion", "off", "--ecs", "off", *sets(
            "msg-cache-size=64k", "rrset-cache-size=4m", "prefetch=yes", "cache-min-ttl=10"))
        self.assertEqual(report["config"]["files"], ["main", "d/a.conf", "d/b.conf"])
        self.assertEqual(doubted(report), [("b.conf", 2), ("main", 4)])
        self.assertIn({"name": "cache-min-ttl", "value": "10", "file": "d/a.conf", "line": 3,
                       "overridden": False}, report["config"]["settings"])

    def test_unbound_splits_by_subnet_only_with_the_module_and_a_server_to_ask(self):
        def ecs(*lines):
            return self.replay(self.write("c", "\n".join(["server:", *lines])))["settings"]["ecs"]

        module, server = 'module-config: "subnetcache iterator"', "send-client-subnet: fd00::/8"
        self.assertEqual(ecs(module, server), "scope")
        self.assertEqual(ecs(module), "off")
        self.assertEqual(ecs('module-config: "iterator"', server), "off")

    def test_bind(self):
        self.write("limits", "max-cache-ttl PT20S; // max-cache-ttl 1;\nmax-ncache-ttl 1m30s;")
        report = self.assert_acts_as(self.write("main", """\
options {
  /* prefetch 1;
     prefetch 2; */ prefetch 5 15;
  include "limits";
  max-cache-size 50%; allow-query-cache { any; };
  forwarders { 192.0.2.1; };
};
view "outside" { recursion no; max-cache-ttl 1; };
view "inside" {
  max-cache-size 2M; forwarders { };
  zone "corp" { type primary; file "corp.db"; };
};
view "guests" { };
"""), "bind", *sets("max-cache-size=2m", "max-cache-ttl=20", "max-ncache-ttl=90", "prefetch=5 15"))
        self.assertEqual(doubted(report), [("main", 13), ("main", 11)])

    def test_powerdns(self):
        flags = ("--recursion", "off", "--ecs", "off", *sets(
            "max-cache-entries=300", "max-packetcache-entries=500000", "max-cache-ttl=20"))
        self.write("d/1.conf", "max-cache-entries=300 # few\n")
        self.write("d/1.yml", "recordcache: {max_entries: 300}\n")
        self.write("hooks.lua", "addTA('.', 'x')\nrpzFile('/etc/block.rpz')\n")
        report = self.assert_acts_as(self.write("old", """\
include-dir=d
max-cache-entries=5000
max-cache-ttl = 20
forward-zones-recurse=corp=192.0.2.2, \\
  .=192.0.2.1;192.0.2.3
lua-config-file=hooks.lua
"""), "pdns@5.0", *flags)
        self.assertEqual(doubted(report), [("old", 4), ("hooks.lua", 2)])
        report = self.assert_acts_as(self.write("new", """\
recursor:
  include_dir: d
  forward_zones:
    - {zone: ., forwarders: [192.0.2.1], recurse: true}
recordcache:
  max_entries: 5000
  max_ttl: 20
  locked_ttl_perc: 50
"""), "pdns", *flags)
        self.assertEqual(doubted(report), [("new", 8)])

    def test_knot(self):
        flags = ("--recursion", "off", *sets("cache.size=64k", "cache.min_ttl=60",
                                             "cache/prefetch/expiring=true"))
        report = self.assert_acts_as(self.write("old", """\
local minute = 60 --[[ cache.max_ttl(1)
cache.max_ttl(2) ]] cache.size = (30 + 2) * 2*kB; cache.min_ttl(minute)
modules = { 'hints > iterate', predict = { period = 0 } }
policy.add(policy.all(policy.TLS_FORWARD({{'192.0.2.1', hostname='dns.example'}})))
if os.getenv('SHORT') then
  cache.max_ttl(3)
end
os.execute('touch ran')
"""), "knot@5.6.0", *flags)
        self.assertEqual(doubted(report), [("old", 6)])
        self.assertFalse((self.folder / "ran").exists())
        self.assert_acts_as(self.write("new", """\
cache: {size-max: 64K, ttl-min: 1m, prefetch: {expiring: true}, storage: /var/cache}
forward:
  - subtree: .
    servers: [192.0.2.1]
"""), "knot", *flags)

    def test_dnsdist(self):
        flags = sets("newPacketCache=100", "maxTTL=20", "setCacheCleaningDelay=5")
        self.write("d/cache.conf", "pc = newPacketCache(50 * 2, {\n  maxTTL=20,\n  dontAge=true})")
        report = self.assert_acts_as(self.write("old", """\
getPool("abuse"):setCache(newPacketCache(7))
includeDirectory("d")
newServer({address="192.0.2.1"})
getPool(''):setCache(pc) setCacheCleaningDelay(5)
"""), "dnsdist@1.7.3", *flags)
        self.assertEqual(doubted(report), [("old", 1), ("cache.conf", 3)])
        self.assertIn({"code": "config_not_modelled",
                       "message": "d/cache.conf:3: `dontAge=true})`: dontAge is not modelled"},
                      report["warnings"])
        self.assert_acts_as(self.write("new", """\
packet_caches:
  - {name: unused, size: 7}
  - {name: main, size: 100, max_ttl: 20}
pools: [{name: "", packet_cache: main}]
cache_settings: {cleaning_delay: 5}
"""), "dnsdist", *flags)

    def test_coredns(self):
        self.write("parts/cache", "(cached) {\n  cache 20 {\n    denial 2048 7 2\n    prefetch 1\n"
                   "    keepttl\n  }\n}\n")
        report = self.assert_acts_as(self.write("main", """\
import parts/*
corp.example:53 {
  cache 1
}
dns://.:53 {
  forward . {$UPSTREAM}  # cache 2
  import cached
}
"""), "coredns", "--prefetch", "10%", *sets("success=10000 20", "denial=2048 7 2"))
        self.assertEqual(doubted(report), [("cache", 5), ("main", 3)])

    def test_kubernetes_config_map(self):
        report = self.assert_acts_as(self.write("map", """\
apiVersion: v1
data:
  Corefile: |
    .:53 {
        kubernetes cluster.local in-addr.arpa ip6.arpa {
           ttl 30
        }
        forward . /etc/resolv.conf
        cache 30 {
           disable success cluster.local
        }
    }
kind: ConfigMap
"""), "coredns", *sets("success=10000 30", "denial=10000 30"))
        [line] = report["config"]["not_understood"]
        self.assertEqual((line["line"], line["text"]), (10, "disable success cluster.local"))

    def test_the_packages_own_files(self):
        for path, resolver, settings, warned in [
            ("/etc/unbound/unbound.conf", "unbound", {"msg-cache-size": "4m"}, []),
            ("/etc/bind/named.conf", "bind", {}, ["config_size_unknown"]),
            ("/etc/powerdns/recursor.conf", "pdns", {}, []),
            ("/etc/knot-resolver/kresd.conf", "knot", {"cache.size": str(100 << 20)},
             ["config_not_modelled"]),
            ("/etc/dnsdist/dnsdist.conf", "dnsdist", {}, ["config_no_cache"]),
        ]:
            with self.subTest(path):
                try:
                    shutil.copy(path, self.folder / "copy")
                except FileNotFoundError:
                    lack(resolver)
                except PermissionError:
                    self.skipTest("needs root")
                report = self.replay("copy")
                self.assertEqual(report["resolver"]["name"], resolver)
                self.assertLessEqual(settings.items(), taken(report).items())
                self.assertEqual([code for code in codes(report) if code.startswith("config_")
                                  and code != "config_include_missing"], warned)


class FilesTest(ConfigTest):
    def test_a_copied_tree_goes_before_this_machines_files(self):
        self.write("[copy]/unbound.conf.d/size.conf", "server:\n msg-cache-size: 7m\n")
        self.write("[copy]/unbound.conf", 'include: "/etc/unbound/unbound.conf.d/*.conf"\n')
        self.assertEqual(self.replay("[copy]/unbound.conf")["config"]["files"][1:],
                         ["[copy]/unbound.conf.d/size.conf"])

    def test_a_missing_include_is_named_and_an_empty_folder_is_not(self):
        (self.folder / "empty").mkdir()
        report = self.replay(self.write("c", "include: empty/*.conf\ninclude: /srv/gone/*.conf\n"))
        self.assertEqual(doubted(report), [("c", 2)])
        self.assertIn("config_include_missing", codes(report))

    def test_files_from_windows(self):
        for encoding in "utf-8-sig", "utf-16":
            (self.folder / "c").write_bytes("max-cache-ttl=20\r\nthreads=3\r\n".encode(encoding))
            self.assertEqual(self.replay("c")["settings"]["max_ttl"], 20)

    def test_a_block_list_is_counted(self):
        report = self.replay(self.write("c", "server:\n" + 'local-zone: "ad." refuse\n' * 5000))
        self.assertEqual([line["more"] for line in report["config"]["not_understood"]],
                         [0] * 9 + [4990])

    def test_broken_files_are_refused_with_their_line(self):
        self.write("other", "\ninclude: c\n")
        for text, reason in [
            ("include: other\n", "other:2: the includes go in a circle"),
            ("options {\n directory \"x;\n};\n", "c:2: \" is never closed"),
            ("\noptions {\n", "c:2: { is never closed"),
            ("(a) {\n import a\n}\nimport a\n", "c:2: too many imports"),
            ("recordcache:\n  a: [\n", "not valid YAML"),
            ("\ncache.size = 1)\n", "c:2: ) closes nothing"),
        ]:
            self.assertIn(reason, self.failure("replay", SMALL, "--config", self.write("c", text)))
        self.assertIn("gone: No such file", self.failure("replay", SMALL, "--config", "gone"))
        self.assertIn("not a text file", self.failure("replay", SMALL, "--config", CAPTURE))

    def test_no_export_overwrites_an_included_file(self):
        self.write("part.json", "server:\n")
        self.write("c", "include: part.json")
        self.assertIn("will not overwrite",
                      self.failure("replay", SMALL, "--config", "c", "--export", "part.json"))
        self.assertEqual((self.folder / "part.json").read_text(), "server:\n")


class ChoiceTest(ConfigTest):
    def test_content_then_name_then_resolver(self):
        def refusal(*flags):
            return self.failure("replay", SMALL, "--config", *flags, code=2)

        for name, text, resolver in ("named.conf", "server:", "unbound"), ("kresd.x", "--", "knot"):
            self.assertEqual(self.replay(self.write(name, text))["resolver"]["name"], resolver)
        self.assertIn("say which with --resolver", refusal(self.write("c", "# empty")))
        self.assertEqual(self.replay("c", "--resolver", "bind9")["resolver"]["name"], "bind")
        self.assertIn("is for unbound, and --resolver names bind",
                      refusal("named.conf", "--resolver", "named"))
        self.assertIn("is YAML, which pdns@4.8 does not read",
                      refusal(self.write("c", "recordcache:"), "--resolver", "powerdns@4.8"))

    def test_flag_over_set_over_file(self):
        self.write("c", "server:\n cache-min-ttl: 10\n serve-expired-ttl: 40\n msg-cache-size: 1m\n"
                   " rrset-cache-size: 2m\nforward-zone:\n name: .\n")
        report = self.replay("c", *sets("cache-min-ttl=20", "serve-expired=yes"))
        self.assertLessEqual({"min_ttl": 20, "serve_stale": 40, "recursion": False}.items(),
                             report["settings"].items())
        report = self.replay("c", *sets("cache-min-ttl=20"), "--min-ttl", 30, "--recursion", "on",
                             "--memory", "3Mi")
        self.assertEqual([report["settings"][key] for key in ("min_ttl", "recursion")], [30, True])
        self.assertEqual([pool["memory_limit"] for pool in report["pools"]], [3 << 20, 2 << 20])

    def test_capacity_replaces_the_pools_sizes_and_not_their_ttls(self):
        self.write("c", ". {\n cache {\n success 5000 20\n }\n}")
        report = self.replay("c", "--capacity", 50)
        self.assertEqual([pool["capacity"] for pool in report["pools"]], [50, 50])
        self.assertEqual(report["settings"]["max_ttl"], 20)

    def test_a_size_that_is_no_figure_is_asked_for(self):
        for text, size in [("options { max-cache-size 50%; };", "max-cache-size=2m"),
                           ("cache.size = 1 * MB\ncache.size = cache.fssize()", "cache.size=1m"),
                           ("if big then getPool(''):setCache(newPacketCache(9)) end", "size=20")]:
            self.assertIn("config_size_unknown", codes(self.replay(self.write("c", text))))
            for flags in sets(size), ["--capacity", 100]:
                self.assertNotIn("config_size_unknown", codes(self.replay("c", *flags)))

    def test_serve_stale_that_waits_for_upstream_is_named(self):
        on = "stale-answer-enable yes; stale-cache-enable yes;"
        self.assertEqual(doubted(self.replay(self.write("c", f"options {{ {on} }};"))), [("c", 1)])
        self.write("c", f"options {{ {on} stale-answer-client-timeout 0; }};")
        self.assertEqual(doubted(self.replay("c")), [])

    def test_fleet_replays_again_once_a_setting_has_changed(self):
        def status(text):
            report = self.report("fleet", "sites.csv", "--results", "kept", "--config",
                                 self.write("c", text))
            return report["sites"][0]["status"]

        self.write("sites.csv", f"site,instances,capacity,input\na,1,100,{SMALL}\n")
        self.assertEqual([status("threads=2"), status("threads=2\nquiet=yes"), status("threads=3")],
                         ["replayed", "reused", "replayed"])


if __name__ == "__main__":
    unittest.main()
