#!/usr/bin/env python3
"""Records in guests under each kernel, and judges the traces. The domains are in the folder guest."""

import argparse
import importlib
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from guest.recordings import Guest, Recordings

HERE = Path(__file__).resolve().parent
GUEST_RUN = HERE.parent.parent / "build-aux" / "guest-run"
KERNELS = {"6.1": "linux-image-amd64", "6.12": "linux-image-6.12-amd64", "6.12-rt": "linux-image-6.12-rt-amd64"}
DOMAINS = sorted(path.stem.removeprefix("test_") for path in HERE.glob("guest/test_*.py"))


@dataclass
class Boot:
    kernel: str
    guest: Guest
    domains: list[str]
    folder: Path


def tests_of(domain: str) -> type[Recordings]:
    module = importlib.import_module(f"guest.test_{domain}")
    (tests,) = (each for each in Recordings.__subclasses__() if each.__module__ == module.__name__)
    return tests


def plan_boots(kernels: list[str], domains: list[str], results: Path) -> list[Boot]:
    sharing: dict[Guest, list[str]] = {}
    for domain in domains:
        sharing.setdefault(tests_of(domain).guest, []).append(domain)
    return [
        Boot(kernel, guest, names, Path(tempfile.mkdtemp(prefix=f"{kernel}.", dir=results)))
        for guest, names in sharing.items()
        for kernel in kernels
    ]


def record(boot: Boot, programs: list[Path]) -> bool:
    options = ["-k", KERNELS.get(boot.kernel, boot.kernel), "-c", str(boot.guest.cpus), "-t", "1800"]
    if boot.guest.cpus == 4:
        options += ["-q", "-smp", "-q", "sockets=2,cores=2"]  # so that the balancer has two levels
    if boot.guest.counts_instructions:
        options += ["-q", "-icount", "-q", "shift=2,sleep=off", "-a", "maxcpus=1"]
    script = ["bash", str(HERE / "guest" / "run-domains.sh"), " ".join(boot.domains), *map(str, programs)]
    start = time.monotonic()
    status = subprocess.call([str(GUEST_RUN), *options, str(boot.folder), *script])
    seconds = time.monotonic() - start
    print(f"Recorded {', '.join(boot.domains)} under {boot.kernel} in {seconds:.0f} s", file=sys.stderr)
    return status == 0


def judge(folder: Path, domains: list[str]) -> list[str]:
    """Returns the domains that fail."""
    failed = []
    for domain in domains:
        tests_of(domain).folder = folder / domain
        suite = unittest.defaultTestLoader.loadTestsFromTestCase(tests_of(domain))
        if not unittest.TextTestRunner(verbosity=2).run(suite).wasSuccessful():
            failed.append(domain)
    return failed


def run_boots(boots: list[Boot], programs: list[Path], jobs: int, keep: bool) -> list[Boot]:
    """Returns those that fail, each with only its failing domains."""
    failed = []
    with ThreadPoolExecutor(jobs) as pool:
        for boot, recorded in zip(boots, pool.map(lambda boot: record(boot, programs), boots)):
            print(f"Judging {boot.folder}", file=sys.stderr)
            domains = judge(boot.folder, boot.domains) if recorded else boot.domains
            if domains:
                failed.append(Boot(boot.kernel, boot.guest, domains, boot.folder))
            elif not keep:
                shutil.rmtree(boot.folder)
    return failed


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--domain", "-d", action="append", choices=DOMAINS, help="instead of all")
    parser.add_argument("--kernel", "-k", action="append", help=f"{', '.join(KERNELS)} or a kernel's meta-package")
    parser.add_argument("--jobs", "-j", type=int, default=1, help="how many guests run at once")
    parser.add_argument("--keep", action="store_true", help="keep the guest's files even if the tests pass")
    parser.add_argument("--judge", type=Path, metavar="FOLDER", help="boot nothing, and judge files that were kept")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    build = arguments.build.resolve()
    domains = arguments.domain or DOMAINS
    viewer = build / "src" / "timeslice"
    Recordings.viewer = viewer if viewer.exists() else None
    if arguments.judge:
        return bool(judge(arguments.judge, [domain for domain in domains if (arguments.judge / domain).exists()]))

    programs = [build / "src" / "timeslice-record", build / "tests" / "record" / "workload"]
    programs += [build / program for domain in domains for program in tests_of(domain).programs]
    programs = sorted(set(programs))
    results = build / "tests" / "record"
    boots = plan_boots(arguments.kernel or list(KERNELS), domains, results)
    doubtful = run_boots(boots, programs, arguments.jobs, arguments.keep)
    # A real kernel never runs a load the same way twice, so a planted effect may fail to come about.
    again = [boot for first in doubtful for boot in plan_boots([first.kernel], first.domains, results)]
    failed = run_boots(again, programs, arguments.jobs, arguments.keep)
    for attempt, failures in (("first", doubtful), ("second", failed)):
        for boot in failures:
            names = ", ".join(boot.domains)
            print(f"The {attempt} recording of {names} failed under {boot.kernel}: see {boot.folder}", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
