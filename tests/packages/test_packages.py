"""Each way of installing, used from outside the checkout as a user would."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CONSUMER = """\
cmake_minimum_required(VERSION 3.18)
project(example C)
find_package(orcplan 0.1 REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE orcplan::orcplan)
"""


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


@pytest.fixture(scope="session")
def packages():
    return {Path(path).suffix: path for path in run(ROOT / "tools/package").splitlines()}


@pytest.fixture(scope="session")
def deb(packages, tmp_path_factory):
    directory = tmp_path_factory.mktemp("deb")
    run("dpkg-deb", "--extract", packages[".deb"], directory)
    return directory / "usr"


@pytest.fixture(scope="session")
def tarball(packages, tmp_path_factory):
    directory = tmp_path_factory.mktemp("tarball")
    run("tar", "--extract", "--strip-components=1", "--file", packages[".gz"], "--directory", directory)
    return directory


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """The last commit, built by clang where the packages are by gcc, and moved after it is installed."""
    directory = tmp_path_factory.mktemp("source")
    run("git", "clone", "--depth=1", ROOT.as_uri(), directory / "clone")
    build = directory / "clone/build"
    run("cmake", "-S", build.parent, "-B", build, "-DCMAKE_C_COMPILER=clang", "-DORCPLAN_WERROR=ON")
    run("cmake", "--build", build, "--parallel", os.cpu_count())
    run("cmake", "--install", build, "--prefix", directory / "first")
    run("rm", "-rf", directory / "clone")
    return (directory / "first").rename(directory / "moved")


@pytest.fixture(scope="session", params=["deb", "tarball", "source"])
def prefix(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def table(generator, tmp_path_factory):
    directory = tmp_path_factory.mktemp("table") / "w"
    generator(directory, "--files=300", "--codec=zstd")
    return directory / "warehouse/demo.db/events"


def test_it_generates_and_plans_as_the_checkouts_build_does(prefix, orcplan, table, tmp_path):
    run(prefix / "bin/orcplan-gen", "w", "--files=300", "--codec=zstd", cwd=tmp_path, env={})
    planned = run(
        prefix / "bin/orcplan", "plan", "w/warehouse/demo.db/events", "--format=json", cwd=tmp_path, env={}
    )
    assert json.loads(planned) == orcplan.json("plan", table)


def check_example(program, prefix, orcplan, table):
    printed = run(program, table, env={"LD_LIBRARY_PATH": str(prefix / "lib")})
    expected = [
        (str(slots), str(orcplan.json("plan", table, "--slots", slots)["mappers"]))
        for slots in (10, 100, 1000)
    ]
    assert re.findall(r"^(\d+) slots: (\d+) mappers", printed, re.MULTILINE) == expected


@pytest.fixture
def example(tmp_path):
    (tmp_path / "example.c").write_text(
        re.search(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)[1]
    )
    return tmp_path / "example.c"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_docs_example_builds_with_pkg_config(prefix, orcplan, table, example, compiler):
    flags = run(
        "pkg-config",
        "--cflags",
        "--libs",
        "orcplan",
        env={"PKG_CONFIG_LIBDIR": str(prefix / "lib/pkgconfig")},
    )
    strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    run(compiler, *strict, example, *flags.split(), "-o", example.with_suffix(""))
    check_example(example.with_suffix(""), prefix, orcplan, table)


def test_the_docs_example_builds_with_find_package(prefix, orcplan, table, example, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(CONSUMER)
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    check_example(tmp_path / "build/example", prefix, orcplan, table)


def test_the_header_serves_cpp_too(prefix, tmp_path):
    (tmp_path / "main.cc").write_text(
        "#include <orcplan/orcplan.h>\nint main() { return !orcplan_version(); }\n"
    )
    run(
        "g++",
        "-Wall",
        "-Werror",
        "main.cc",
        f"-I{prefix}/include",
        f"-L{prefix}/lib",
        "-lorcplan",
        cwd=tmp_path,
    )


def test_the_library_is_versioned_and_the_manual_is_there(prefix):
    assert "[liborcplan.so.0]" in run("readelf", "--dynamic", prefix / "lib/liborcplan.so")
    assert "--slots" in run("man", "--manpath", prefix / "share/man", "orcplan-plan")
    assert (prefix / "share/bash-completion/completions/orcplan").is_file()
    assert (prefix / "share/orcplan/spark/scan.py").is_file()
    assert (prefix / "share/doc/orcplan/docs/install.md").is_file()


@pytest.mark.parametrize("prefix", ["deb", "tarball"], indirect=True)
def test_packages_leave_lzo_out_and_name_such_a_file(prefix, generator, tmp_path):
    assert "lzo" not in run(
        "ldd", prefix / "bin/orcplan", prefix / "bin/orcplan-gen", prefix / "lib/liborcplan.so"
    )
    generator(tmp_path / "w", "--files=1", "--codec=lzo", "--hosts=0")
    command = [prefix / "bin/orcplan", "inspect", tmp_path / "w", "--format=json"]
    result = subprocess.run(command, capture_output=True, check=False)
    (problem,) = json.loads(result.stdout)["problems"]
    assert (result.returncode, problem["code"]) == (3, "unsupported")
    assert "no LZO support" in problem["message"]


def test_the_deb_depends_on_what_it_links_and_loads(packages, deb):
    depends = run("dpkg-deb", "--field", packages[".deb"], "Depends")
    assert {"libc6", "libgomp1", "liburing2", "libsqlite3-0", "libcurl4", "libssl3"} <= set(
        re.split("[ ,]", depends)
    )
    assert not (deb / "lib/orcplan").exists()


def test_the_tarball_takes_only_glibc_from_the_host(tarball):
    for binary in ("bin/orcplan", "bin/orcplan-gen", "lib/liborcplan.so"):
        found = dict(re.findall(r"(\S+) => (\S+)", run("ldd", tarball / binary)))
        assert {name for name, path in found.items() if not path.startswith(str(tarball))} <= {
            "libc.so.6",
            "libm.so.6",
        }
    assert list((tarball / "share/doc/orcplan/bundled").glob("liburing*.copyright"))


def test_the_docs_state_the_glibc_that_the_tarball_needs(tarball):
    if 'VERSION_ID="12"' not in Path("/etc/os-release").read_text():
        pytest.skip("the docs' figure is for a tarball built on Debian 12")
    versions = run("readelf", "--version-info", *tarball.glob("bin/*"), *tarball.glob("lib/**/*.so*"))
    newest = max(map(int, re.findall(r"GLIBC_2\.(\d+)", versions)))
    assert f"glibc 2.{newest} or later" in (ROOT / "docs/install.md").read_text()
