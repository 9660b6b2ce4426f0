"""The CSV of sites, as people and spreadsheets write it."""

import unittest

from support.fleet import HEADER, FleetTest
from support.program import TESTDATA

ROWS = [("São Paulo", 1200, 2000), ("fra, main", 3, 1500000)]
PLAIN = HEADER + 'São Paulo,1200,2000,a.log\n"fra, main",3,1.5M,b.log\n'
TABS = ("site\tinstances\tcapacity\tinput\r\n"
        "São Paulo\t1,200\t2,000\ta.log\r\nfra, main\t3\t1,500,000\tb.log\r\n")
FORMS = {
    "plain": PLAIN,
    "byte-order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "Windows-1252": PLAIN.encode("cp1252"),
    "UTF-16": TABS.encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + TABS).encode("utf-16-be"),
    "quoted": '"Site","INSTANCES"," Capacity ","Input"\n"São Paulo","1,200","2,000.00","a.log"\n'
              '"fra, main", "3", "1.50E+06", "b.log"',
    "German": "sep=;\nSite;Instances;Capacity;Input\nSão Paulo;1200,0;2.000,00;a.log\n;;;\n"
              "fra, main;3;1.500.000;b.log\n",
    "French and Swiss": "site;instances;capacity;input\nSão Paulo;1\u202f200;2’000;a.log\n"
                        "fra, main;3;1,5M;b.log\n",
    "pipes": "site | instances | capacity | input\nSão Paulo | 1200 | 2k | a.log\n"
             "fra, main | 3 | 1500k | b.log\n",
    "dressed up": 'Our fleet,,,\n\n,input,notes,capacity,instances,site,\n'
                  ',a.log,"two\n""lines""",2000,1200,São Paulo,\n# retired\n'
                  ',input,notes,capacity,instances,site,\n'
                  ',b.log,,1500000,3,"fra, main",\n,,,,1203,Total,\n',
}


class SitesFileTest(FleetTest):
    def listed(self, path="sites.csv", **options):
        sites = self.report("fleet", path, "--check", **options)["sites"]
        return [(site["site"], site["instances"], site["capacity"]) for site in sites]

    def test_forms(self):
        for form, content in FORMS.items():
            with self.subTest(form):
                self.write("sites.csv", content)
                self.assertEqual(self.listed(), ROWS)
        self.assertEqual(self.listed("-", input=PLAIN), ROWS)

    def test_names_in_any_encoding_keep_their_letters(self):
        for name in "Zürich", "Ærø", "é", "Besançon – Ouest", "Ölüdeniz/Muñoz €":
            for encoding in "cp1252", "utf-8", "utf-16", "utf-16-le", "utf-32":
                with self.subTest(name, encoding=encoding):
                    self.write("sites.csv", f"{HEADER}{name},1,2,a.log".encode(encoding))
                    self.assertEqual(self.listed(), [(name, 1, 2)])

    def test_the_sample_fleet(self):
        self.assertEqual(self.listed(TESTDATA / "fleet/sites.csv"),
                         [("amsterdam", 400, 300), ("frankfurt", 250, 250),
                          ("singapore", 120, 150), ("sao-paulo", 30, 5000)])

    def test_a_bad_row_is_named_before_any_work(self):
        for row, cause in [("x,ten,5,a.log", "instances: 'ten' is not a count"),
                           ("x,0,5,a.log", "instances"), ("x,1.5,5,a.log", "instances"),
                           ("x,1,-5,a.log", "capacity"), ("x,1,,a.log", "capacity is empty"),
                           ("x,1,2.000,a.log", "capacity: the '.' in '2.000' may be"),
                           ('x,1,"1,00,0",a.log', "capacity"),
                           ("x,1,2,000,a.log", "5 cells under 4 headings"),
                           ("x,1,5", "input is empty"), (",1,5,a.log", "site is empty"),
                           ("AMS,1,5,a.log", "the site 'AMS' is on line 2"),
                           ('"x,1,5,a.log', "a quote is never closed")]:
            with self.subTest(row):
                self.write_sites(f"ams,10,100,a.log\n\n{row}\n")
                self.assertIn(f"sites.csv: line 4: {cause}",
                              self.failure("fleet", "sites.csv", "--results", "results"))
                self.assertFalse((self.folder / "results").exists())

    def test_several_bad_rows_are_named_at_once(self):
        self.write_sites('"a\nb",x,1,a.log\nc,1,x,a.log\n')
        self.assertRegex(self.failure("fleet", "sites.csv"), "line 2: instances.*line 4: capacity")

    def test_a_file_that_is_no_list_of_sites(self):
        for content, cause in [("", "no header row"), (HEADER, "lists no sites"),
                               ("site,instances,input\n", "line 1: the header has no column capa"),
                               (HEADER.strip() + ",Site\n", "site appears twice"),
                               (b"PK\3\4\0\0", "not a text file")]:
            self.write("sites.csv", content)
            self.assertIn(cause, self.failure("fleet", "sites.csv"))
        self.assertIn("No such file", self.failure("fleet", "absent.csv"))
        self.assertIn("directory", self.failure("fleet", "."))

    def test_a_column_that_is_not_used_is_named(self):
        self.write_sites("ams,1,unlimited,a.log,2\n", HEADER.strip() + ",Overhead (GB)\n")
        report = self.fleet("--check")
        self.assertIsNone(report["sites"][0]["capacity"])
        self.assertIn("Overhead (GB)", report["warnings"][0]["message"])

    def test_inputs_are_relative_to_the_file(self):
        self.write_log("fleet [1]/ams/0.log", self.A[:2000])
        self.write_log("fleet [1]/ams/1.log", self.A[2000:])
        self.write("fleet [1]/sites.csv", HEADER + "folder,1,100,ams\npattern,1,100,ams/*.log\n"
                                                   f"whole,1,100,{self.folder}/a.log\n")
        folder, pattern, whole = (
            site["measured"] for site in self.report("fleet", "fleet [1]/sites.csv")["sites"])
        self.assertEqual(folder["lookups"], 4000)
        self.assertEqual([folder["hits"], pattern["hits"]], [whole["hits"]] * 2)


if __name__ == "__main__":
    unittest.main()
