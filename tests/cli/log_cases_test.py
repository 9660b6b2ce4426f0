"""Small logs with known results, one for each way in which a log can mislead."""

import csv
import time
import unittest

from support.program import TESTDATA, ProgramTest, codes

CASES = TESTDATA / "logs" / "cases"


class LogCasesTest(ProgramTest):
    def observed(self, name, arguments):
        if name in ("types", "rcodes"):
            counts = self.report("inspect", *arguments)["demand"][name]
            return ",".join(f"{key}:{count}" for key, count in sorted(counts.items()))
        report = self.report("replay", *arguments)
        source = report["input"]
        return {"lookups": report["cache"]["lookups"],
                "hits": report["cache"]["hits"],
                "logged": f"{source.get('logged_hits')}/{source.get('logged_misses')}",
                "assumed": source.get("lookups_with_assumed_ttl", 0),
                "span": round(source["span_seconds"]),
                "year": time.gmtime(source["start_time"]).tm_year}[name]

    def check(self, name, value, arguments):
        if name == "fails":
            self.assertIn(value, self.failure("replay", *arguments).replace(str(arguments[0]), ""))
        elif name == "warns":
            self.assertIn(value, codes(self.report("replay", *arguments)))
        else:
            self.assertEqual(str(self.observed(name, arguments)), value)

    def test_cases(self):
        with (CASES / "cases.tsv").open() as table:
            cases = list(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(cases)
        for case in cases:
            words = [case["file"], *case["flags"].split()]
            arguments = [CASES / x if (CASES / x).is_file() else x for x in words if x != "-"]
            for expected in case["expect"].split():
                with self.subTest(case["file"], expect=expected, why=case["why"]):
                    self.check(*expected.split("="), arguments)


if __name__ == "__main__":
    unittest.main()
