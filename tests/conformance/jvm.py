"""Installs, builds and talks to the Java side: one long-lived JVM for one Hive release."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent / "java"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "orcplan"

# The profiles of java/pom.xml, and the Java that each Hive runs on.
JAVA_VERSIONS = {"2.3": 8, "3.1": 8, "4.1": 17}
PROFILES = tuple(JAVA_VERSIONS)

# Most runs are too short to repay the optimizing compiler or a concurrent collector.
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
OPENED_PACKAGES = (
    "java.lang",
    "java.net",
    "java.nio",
    "java.time",
    "java.util",
    "java.util.concurrent",
    "java.util.concurrent.atomic",
    "java.util.regex",
)


class HarnessError(Exception):
    """The harness failed, which says nothing about Hive or orcplan."""


def _install_from_conda_forge(name, *packages):
    prefix = CACHE / name
    if not (prefix / "bin").exists():
        if not shutil.which("micromamba"):
            raise HarnessError(f"micromamba is needed to install {' and '.join(packages)} from conda-forge")
        print(f"Installing {' and '.join(packages)} in {prefix}", file=sys.stderr)
        subprocess.run(
            ["micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", *packages], check=True
        )
    return prefix


def java_home(version):
    """Returns a JDK of that major version: the one on PATH, or else conda-forge's."""
    javac = shutil.which("javac")
    if javac:
        home = Path(javac).resolve().parent.parent
        release = home / "release"
        if release.exists() and re.search(rf'JAVA_VERSION="(1\.)?{version}\b', release.read_text()):
            return home
    return (
        (_install_from_conda_forge(f"jdk{version}", f"openjdk={version}") / "bin/javac")
        .resolve()
        .parent.parent
    )


def _source_digest():
    sources = [PROJECT / "pom.xml", *sorted(PROJECT.glob("src/**/*.java"))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


def _build(profile, target):
    print(f"Building the judge for Hive {profile}", file=sys.stderr)
    maven = shutil.which("mvn") or _install_from_conda_forge("mvn", "maven") / "bin/mvn"
    environment = {**os.environ, "JAVA_HOME": str(java_home(17)), "MAVEN_OPTS": " ".join(QUICK_START)}
    shutil.rmtree(target, ignore_errors=True)
    command = [maven, "-B", "-q", f"-Dmaven.repo.local={CACHE / 'maven'}", f"-P{profile}", "compile"]
    result = subprocess.run(
        command, cwd=PROJECT, env=environment, capture_output=True, text=True, check=False
    )
    if result.returncode:
        raise HarnessError(f"the judge for Hive {profile} does not build:\n{result.stdout}{result.stderr}")


def class_path(profile):
    """Returns the profile's class path, first fetching its jars and compiling if need be."""
    target = PROJECT / "target" / profile
    stamp = target / "sources.sha256"
    digest = _source_digest()
    CACHE.mkdir(parents=True, exist_ok=True)
    if not stamp.exists() or stamp.read_text() != digest or not (CACHE / "maven").exists():
        with (CACHE / "maven.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            _build(profile, target)
        stamp.write_text(digest)
    return f"{target / 'classes'}{os.pathsep}{(target / 'classpath').read_text()}"


class Judge:
    """A context manager. `options` are the JVM's; a benchmark passes its own in place of QUICK_START."""

    def __init__(self, profile, options=QUICK_START):
        self.profile = profile
        version = JAVA_VERSIONS[profile]
        command = [java_home(version) / "bin/java", "-cp", class_path(profile), *options]
        self.directory = Path(tempfile.mkdtemp(prefix="orcplan-judge-"))
        command += ["-Duser.timezone=UTC", f"-Djava.io.tmpdir={self.directory}"]
        if version > 8:
            command += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED_PACKAGES]
        self.stderr_path = self.directory / "stderr"
        with self.stderr_path.open("w") as stderr:
            self.process = subprocess.Popen(
                [*command, "orcplan.judge.Judge"],
                cwd=self.directory,
                env={**os.environ, "LC_ALL": "C.UTF-8"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                encoding="utf-8",
            )

    def ask(self, request):
        """Returns the answer, which has an "error" if Hive refused the request."""
        self.process.stdin.write(json.dumps(request, default=str) + "\n")
        self.process.stdin.flush()
        line = self.process.stdout.readline()
        if not line:
            raise HarnessError(f"the JVM ended:\n{self.stderr_path.read_text()[-4000:]}")
        answer = json.loads(line)
        if "fault" in answer:
            raise HarnessError(answer["trace"])
        return answer

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        shutil.rmtree(self.directory, ignore_errors=True)
