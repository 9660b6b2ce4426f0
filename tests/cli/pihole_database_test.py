"""Pi-hole's database, as its newer versions lay it out, and while Pi-hole writes to it."""

import gzip
import sqlite3
import unittest

from support.program import ProgramTest

START = 1773482400
SCHEMA = """
CREATE TABLE domain_by_id (id INTEGER PRIMARY KEY, domain TEXT);
CREATE TABLE query_storage (id INTEGER PRIMARY KEY, timestamp INTEGER, type INTEGER,
  status INTEGER, domain INTEGER, client TEXT, reply_type INTEGER, reply_time REAL, dnssec INTEGER);
CREATE VIEW queries AS SELECT id, timestamp, type, status,
  CASE typeof(domain) WHEN 'integer' THEN (SELECT domain FROM domain_by_id d WHERE d.id = q.domain)
  ELSE domain END domain, client, reply_type, reply_time, dnssec FROM query_storage q;
INSERT INTO domain_by_id VALUES (1, 'a.example');
"""


class PiholeDatabaseTest(ProgramTest):
    def open_database(self, name="pihole-FTL.db"):
        database = sqlite3.connect(self.folder / name, isolation_level=None)
        self.addCleanup(database.close)
        database.execute("PRAGMA journal_mode=WAL")
        database.executescript(SCHEMA)
        return database

    def add(self, database, rows):
        database.execute("BEGIN")
        database.executemany(
            "INSERT INTO query_storage VALUES (NULL, ?, 2, ?, ?, '192.0.2.1', 4, 0.02, 0)", rows)
        database.execute("COMMIT")

    def test_a_running_server_is_read_with_its_newest_rows_and_left_alone(self):
        database = self.open_database()
        self.add(database, [(START + 0.5, 2, "a.example"), (START + 1, 1, "ad.example")])
        self.add(database, [(START + 2 + i / 100, 3, 1) for i in range(1500)])
        database.execute("BEGIN IMMEDIATE")
        database.execute("DELETE FROM query_storage")
        before = (self.folder / "pihole-FTL.db").read_bytes()
        report = self.report("replay", "pihole-FTL.db", "--strict")
        source = report["input"]
        self.assertEqual((source["logged_hits"], source["logged_misses"]), (1500, 1))
        self.assertEqual((report["cache"]["hits"], source["skipped"]), (1500, {"local_answer": 1}))
        self.assertEqual(source["start_time"], START + 0.5)
        self.assertEqual((self.folder / "pihole-FTL.db").read_bytes(), before)

    def test_a_stopped_server_gets_no_new_files(self):
        database = self.open_database("what? 100%.db")
        self.add(database, [(START, 2, 1)])
        database.close()
        self.assertEqual(self.report("replay", "what? 100%.db")["input"]["lookups"], 1)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["what? 100%.db"])

    def test_a_database_of_no_use_is_refused_with_the_cause(self):
        for name, status, domain, cause in [("blocked.db", 1, 1, "only 1 blocked or local answer"),
                                            ("private.db", 2, "hidden", "privacy level")]:
            self.add(self.open_database(name), [(START, status, domain)])
            self.assertIn(cause, self.failure("replay", name))
        self.open_database("gravity.db").execute("DROP VIEW queries")
        self.assertIn("give pihole-FTL.db", self.failure("replay", "gravity.db"))
        whole = (self.folder / "blocked.db").read_bytes()
        (self.folder / "db.gz").write_bytes(gzip.compress(whole))
        self.assertIn("give the file itself", self.failure("replay", "db.gz"))


if __name__ == "__main__":
    unittest.main()
