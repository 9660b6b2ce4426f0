"""How a fleet's time and memory grow."""

from .harness import MIB, Bench, Run, measure

DISTINCT_CAPTURES = 5


def run_fleet(bench: Bench, sites: int, responses: int, jobs: int) -> Run:
    """Every cache fills, so every site takes both passes."""
    count = bench.scaled(responses)
    captures = [
        bench.cached(f"site-{count}-{seed}.pcap", lambda path: measure(bench.command(
            "generate", "-o", path, "--responses", count, "--rate", 10, "--seed", seed)))
        for seed in range(DISTINCT_CAPTURES)]
    rows = [f"site{site},10,{bench.scaled(1000)},{captures[site % len(captures)].name}\n"
            for site in range(sites)]
    path = bench.scratch / "sites.csv"
    path.write_text("".join(["site,instances,capacity,input\n", *rows]))
    return measure(bench.command("fleet", path, "--jobs", jobs))


def fleet(bench: Bench) -> None:
    """time by traffic and memory by --jobs, for 300 sites"""
    whole = run_fleet(bench, sites=300, responses=30_000, jobs=2)
    quieter = run_fleet(bench, sites=300, responses=10_000, jobs=2)
    fewer = {jobs: run_fleet(bench, sites=30, responses=30_000, jobs=jobs) for jobs in (1, 2, 4, 8)}
    for what, part, factor in (("300 sites / 30", fewer[2], 10),
                               ("30k lookups a site / 10k", quieter, 3)):
        bench.figure(f"CPU time, {what}", whole.cpu_seconds / part.cpu_seconds, "×",
                     at_most=1.25 * factor,
                     note=f"{whole.cpu_seconds:.1f} s / {part.cpu_seconds:.2f} s")
    for what, more, less, most in (("300 sites / 30", whole, fewer[2], 1.5),
                                   *((f"--jobs {jobs} / 1", fewer[jobs], fewer[1], jobs)
                                     for jobs in (2, 4, 8))):
        bench.figure(f"peak memory, {what}", more.peak_bytes / less.peak_bytes, "×", at_most=most,
                     note=f"{more.peak_bytes / MIB:.0f} MiB / {less.peak_bytes / MIB:.0f} MiB")
