"""The installed program, its packages, its manual page and its completions."""

import json
import re
import shlex
import shutil
import unittest

from support.program import CAPTURE, PROGRAM, ROOT, SANITIZED, TESTDATA, ProgramTest
from support.tools import need

BUILD = PROGRAM.parent
SHIPPED = ["bin/dnscachesim", "share/man/man1/dnscachesim.1", "share/doc/dnscachesim/README.md",
           "share/bash-completion/completions/dnscachesim",
           "share/zsh/vendor-completions/_dnscachesim",
           "share/fish/vendor_completions.d/dnscachesim.fish",
           "include/dnscachesim/plugin.h", "share/dnscachesim/examples/packet_cache.c",
           "share/dnscachesim/examples/dnscachesim-watch.service"]


@unittest.skipIf(SANITIZED, "only a release build is shipped")
class Shipping(ProgramTest):
    def check_prefix(self, prefix):
        for name in SHIPPED:
            self.assertGreater((prefix / name).stat().st_size, 500, name)
        shutil.copy(CAPTURE, self.folder / "capture")
        printed = self.tool(prefix / "bin/dnscachesim", "replay", "capture", "--format", "json")
        self.assertEqual(json.loads(printed.stdout)["cache"],
                         self.report("replay", CAPTURE)["cache"])
        self.check_example_plugin(prefix)
        self.tool("c++", "-std=c++20", ROOT / "tests/library/consumer.cpp", "-o", "consumer",
                  *self.pkg_config(prefix, "--cflags", "--libs"))
        self.assertEqual(self.tool(self.folder / "consumer").stdout, "ID 7, TTL 45, 1 entry\n")

    def pkg_config(self, prefix, *questions):
        [file] = prefix.rglob("pkgconfig/dnscachesim.pc")
        printed = self.tool("env", f"PKG_CONFIG_PATH={file.parent}", "pkg-config", *questions,
                            "dnscachesim")
        return shlex.split(printed.stdout)

    def check_example_plugin(self, prefix):
        self.tool("cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-O2", "-shared",
                  "-fPIC", "-fvisibility=hidden", *self.pkg_config(prefix, "--cflags"),
                  prefix / "share/dnscachesim/examples/packet_cache.c", "-o", "example.so")
        printed = self.tool(prefix / "bin/dnscachesim", "layouts", "--layout=none", "--entries=2k",
                            "--repeats=1", "--plugin=example.so")
        self.assertRegex(printed.stdout, r"Plugin example takes 2\d\d\.\d B an entry, and its")

    def pack(self, generator):
        self.tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", ".")

    def test_cmake_install(self):
        self.tool("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        (self.folder / "first").rename(self.folder / "a prefix")
        self.check_prefix(self.folder / "a prefix")

    def test_the_library_as_a_plugin_in_cxx(self):
        self.tool("cmake", "--install", BUILD, "--component", "library", "--prefix", "prefix")
        for layout in "packed", "unknown":
            self.tool("c++", "-std=c++20", "-shared", "-fPIC", ROOT / "tests/plugin/library.cpp",
                      f'-DLAYOUT="{layout}"', "-o", f"{layout}.so",
                      *self.pkg_config(self.folder / "prefix", "--cflags", "--libs"))
        quick = ["--repeats=1", "--lookups=100"]
        for name in "unbound-mixed.pcap.zst", "unbound-ecs.dnstap.zst":
            self.run_program("layouts", TESTDATA / name, "--layout=none", "--plugin=packed.so",
                             *quick)
        report = self.report("layouts", "--layout=packed", "--entries=100k", "--plugin=packed.so",
                             "--plugin=unknown.so", *quick, code=1)
        own, plugin = (row["resident_bytes_per_entry"] for row in report["layouts"])
        self.assertAlmostEqual(plugin / own, 1, delta=0.1)
        self.assertRegex(report["failed_plugins"][0]["error"], "threw .*unknown.* in create")

    def test_tarball(self):
        self.pack("TGZ")
        [tarball] = self.folder.glob("dnscachesim-*.tar.gz")
        self.tool("tar", "-xf", tarball)
        self.check_prefix(self.folder / tarball.name.removesuffix(".tar.gz"))

    def test_debian_package(self):
        need("dpkg-shlibdeps", "file")
        if re.search(r"=> /(?!(usr/)?lib)", self.tool("ldd", PROGRAM).stdout):
            self.skipTest("a .deb can depend only on the system's libraries")
        self.pack("DEB")
        [package] = self.folder.glob("dnscachesim_*.deb")
        self.assertIn("libpcap", self.tool("dpkg-deb", "--field", package, "Depends").stdout)
        self.tool("dpkg-deb", "--extract", package, "root")
        self.check_prefix(self.folder / "root/usr")


class Documents(ProgramTest):
    def save(self, name, *arguments):
        (self.folder / name).write_text(self.output(*arguments))

    def test_manual_page(self):
        need("groff")
        self.save("page.1", "--manual")
        done = self.tool("groff", "-man", "-Kutf8", "-ww", "-Tascii", "-P-cbou", "page.1")
        self.assertEqual(done.stderr, "")
        for text in "dnscachesim compare BASE NEW", "--fail-above METRIC=N%", "NO_COLOR":
            self.assertIn(text, done.stdout)

    def check_completions(self, complete):
        self.assertIn("replay", complete("dnscachesim re"))
        self.assertIn("--capacity", complete("dnscachesim replay a.pcap --cap"))
        self.assertIn("s3fifo", complete("dnscachesim size a.pcap --policy s3"))
        self.assertNotIn("--capacity", complete("dnscachesim compare --cap"))

    def test_bash(self):
        self.save("script", "--completions", "bash")
        driver = """source ./script; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                    _dnscachesim dnscachesim "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
                    echo "${COMPREPLY[@]}" """
        self.check_completions(lambda line: self.tool("bash", "-c", driver, "bash", line).stdout)

    def test_fish(self):
        need("fish")
        self.save("script", "--completions", "fish")
        self.check_completions(lambda line: self.tool(
            "fish", "--no-config", "-c", f"source ./script; complete -C '{line}'").stdout)

    def test_zsh(self):
        need("zsh")
        self.save("_dnscachesim", "--completions", "zsh")
        # Completion happens only in an interactive shell: type the line, Tab, and Enter.
        driver = r"""zmodload zsh/zpty; zpty shell TERM=xterm zsh -f -i
                     zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D'
                     zpty -w shell 'dnscachesim() { echo "ran" "with $* ."; }'
                     zpty -w shell "$1"$'\t'
                     zpty -r shell shown '*ran with * .*'; echo ${shown##*ran with}"""
        self.check_completions(lambda line: self.tool("zsh", "-fc", driver, "zsh", line).stdout)


if __name__ == "__main__":
    unittest.main()
