"""Runs `dnscachesim fleet` on Spark, with one task for each site.

    spark-submit [SPARK OPTION...] fleet_job.py SITES.csv --results DIR [FLEET OPTION...]

The program does all the reading and arithmetic. The driver asks it which sites have no current
result, the executors replay those into DIR, and the driver has it add them up. Every machine needs
the same version of the program, and must see SITES.csv, the captures and DIR under the same paths.
"""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from operator import itemgetter

from pyspark import SparkConf, SparkContext, TaskContext

FAILED = 1
# Spark gives up the whole job at a task's fourth failure, so a site is given up before that.
ATTEMPTS = 3


@dataclass(frozen=True)
class Fleet:
    """The command that the driver and the executors share."""

    command: list[str]
    folder: str

    def run(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            [*self.command, *arguments, "--format=json"], stdin=subprocess.DEVNULL,
            cwd=self.folder if os.path.isdir(self.folder) else None,
            capture_output=True, encoding="utf-8", errors="replace")

    def pending_sites(self) -> list[str]:
        """The largest first. Exits if an option or a row is bad."""
        check = self.run("--check")
        if not check.stdout:
            sys.stderr.write(check.stderr)
            sys.exit(check.returncode)
        sites = sorted(json.loads(check.stdout)["sites"], key=itemgetter("input_bytes"))
        return [site["site"] for site in reversed(sites) if site["status"] == "pending"]

    def replay(self, site: str) -> str:
        """Returns why the site failed, or nothing. Raises if Spark should try it again."""
        try:
            done = self.run(f"--site={site}")
            if done.returncode == 0:
                return ""
            if done.returncode == FAILED:
                return reason_for(done)
            reason = f"the program ended with code {done.returncode} {done.stderr}".strip()
        except OSError as error:
            reason = str(error)
        task = TaskContext.get()
        if task is not None and task.attemptNumber() + 1 < ATTEMPTS:
            raise RuntimeError(f"site {site}: {reason}")
        return reason


def reason_for(failure: "subprocess.CompletedProcess[str]") -> str:
    error = json.loads(failure.stdout)["sites"][0]["error"] if failure.stdout else None
    return str(error or failure.stderr.strip())


def parse_arguments() -> tuple[Fleet, list[str]]:
    """Returns the shared command, and the options that are for the final report alone."""
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sites", metavar="SITES.csv", help="comes before the fleet's options")
    parser.add_argument("--results", metavar="DIR", required=True, help="keeps each site's result")
    parser.add_argument("--program", default="dnscachesim", help="default: dnscachesim on PATH")
    for_report = ("format", "export")
    for name in for_report:
        parser.add_argument(f"--{name}", action="append", default=[], help="as for fleet")
    parser.add_argument("--site", help=argparse.SUPPRESS)
    own, shared = parser.parse_known_args()
    if own.site:
        parser.error("--site is what the job gives to each task; leave the row out instead")
    program = os.path.abspath(own.program) if os.sep in own.program else own.program
    command = [program, "fleet", os.path.abspath(own.sites),
               f"--results={os.path.abspath(own.results)}", *shared]
    report = [f"--{name}={value}" for name in for_report for value in getattr(own, name)]
    return Fleet(command, os.getcwd()), report


def replay_on_spark(fleet: Fleet, sites: list[str]) -> None:
    settings = SparkConf().setIfMissing("spark.app.name", "dnscachesim fleet")
    with SparkContext(conf=settings) as spark:
        reasons = spark.parallelize(sites, len(sites)).map(fleet.replay).collect()
    for site, reason in zip(sites, reasons):
        if reason:
            print(f"fleet_job: site {site!r} failed: {reason}", file=sys.stderr)


def main() -> int:
    fleet, report = parse_arguments()
    try:
        sites = fleet.pending_sites()
    except OSError as error:
        sys.exit(f"fleet_job: cannot run the program (see --program): {error}")
    if sites:
        replay_on_spark(fleet, sites)
    return subprocess.call([*fleet.command, "--merge", *report])


if __name__ == "__main__":
    sys.exit(main())
