"""Each way of installing, used from outside the checkout as a user would."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from servers import isolated_environment
from support.manual import ROOT, edge_node, save_files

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
def rpm(packages, tmp_path_factory):
    """Installed by rpm itself, in a root of its own."""
    root = tmp_path_factory.mktemp("rpm")
    run(
        "unshare",
        "--map-root-user",
        "rpm",
        "--root",
        root,
        "--install",
        "--nodeps",
        "--noscripts",
        packages[".rpm"],
    )
    (root / "usr/lib").symlink_to("lib64")
    return root / "usr"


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


@pytest.fixture(scope="session", params=["deb", "rpm", "tarball", "source"])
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
        re.search(r"```c\n(.*?)```", (ROOT / "docs/reference/libraries.md").read_text(), re.S)[1]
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


@pytest.mark.parametrize("prefix", ["deb", "rpm", "tarball"], indirect=True)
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
    command[1:3] = ["plan", tmp_path / "w/warehouse/demo.db/events"]
    assert json.loads(subprocess.run(command, capture_output=True).stdout)["accuracy"] == "estimate"


def test_the_deb_depends_on_what_it_links_and_loads(packages, deb):
    depends = run("dpkg-deb", "--field", packages[".deb"], "Depends")
    assert {"libc6", "libgomp1", "liburing2", "libsqlite3-0", "libcurl4", "libssl3"} <= set(
        re.split("[ ,]", depends)
    )
    assert not (deb / "lib/orcplan").exists()


def test_rhel_7s_rpm_can_read_the_rpm(packages):
    features = set(re.findall(r"rpmlib\((\w+)", run("rpm", "--query", "--requires", packages[".rpm"])))
    assert (
        {"CompressedFileNames"}
        <= features
        <= {"CompressedFileNames", "FileDigests", "PayloadFilesHavePrefix"}
    )


@pytest.mark.parametrize("prefix", ["rpm", "tarball", "wheel_tree"], indirect=True)
def test_only_glibc_2_17_comes_from_the_host(prefix):
    binaries = [*prefix.glob("bin/*"), *prefix.glob("lib/liborcplan.so"), *prefix.glob("lib/orcplan/*")]
    needed = set(re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "--dynamic", *binaries)))
    glibc = {"libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "ld-linux-x86-64.so.2"}
    assert "libc.so.6" in needed and needed <= glibc | {path.name for path in binaries}
    assert max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", run("readelf", "-V", *binaries)))) <= 17
    assert list(prefix.rglob("bundled/liburing-*/LICENSE"))


def install(python, package, folder):
    run(python, "-m", "venv", folder)
    run(folder / "bin/pip", "install", package, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def wheel(packages, tmp_path_factory):
    """On the oldest Python that the package claims."""
    oldest = run(ROOT / "tools/setup", "conda", "old-python", "python=3.7", "pip").strip()
    return install(f"{oldest}/bin/python", packages[".whl"], tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="session")
def wheel_tree(wheel):
    return wheel / "lib/python3.7/site-packages/orcplan"


@pytest.fixture(scope="session")
def from_git(tmp_path_factory):
    return install("python3", f"git+{ROOT.as_uri()}", tmp_path_factory.mktemp("git"))


@pytest.fixture(scope="module")
def cluster(generator, tmp_path_factory):
    with edge_node(generator, tmp_path_factory.mktemp("cluster")) as variables:
        yield isolated_environment(**variables)


@pytest.mark.parametrize("way", ["wheel", "from_git"])
def test_pip_gives_the_command_and_the_module(request, way, orcplan, cluster, tmp_path):
    programs, here = request.getfixturevalue(way) / "bin", {"cwd": tmp_path, "env": cluster}
    expected = orcplan.json("plan", "web.events", **here)
    assert json.loads(run(programs / "orcplan", "plan", "web.events", "--format=json", **here)) == expected
    script = "import sqlite3, ssl, zlib, orcplan; print(orcplan.plan_table('web.events').mappers)"
    assert int(run(programs / "python", "-c", script, **here)) == expected["mappers"]
    save_files("docs/predict-a-query.md", tmp_path)
    save_files("docs/gate-ci.md", tmp_path)
    run(programs / "python", "preflight.py", "2024-01-05", **here)


def test_a_fork_beside_an_old_libgomp(wheel, table):
    old = run(ROOT / "tools/setup", "conda", "old-gomp", "libgomp=8").strip()
    script = f"""import ctypes, multiprocessing
ctypes.CDLL("{old}/lib/libgomp.so.1.0.0", ctypes.RTLD_GLOBAL)
import orcplan
def plan(_): return orcplan.plan_table("{table}", threads=2)
assert [plan(0)] == multiprocessing.Pool(1).map_async(plan, [0]).get(600)
print("same")"""
    assert run(wheel / "bin/python", "-c", script) == "same\n"


def test_the_docs_ci_step_passes_and_then_fails(packages, orcplan, cluster, tmp_path):
    save_files("docs/predict-a-query.md", tmp_path)
    assert len(save_files("docs/gate-ci.md", tmp_path)["check-mappers.sh"].splitlines()) <= 10
    shutil.copy(packages[".whl"], tmp_path)
    orcplan("scan", "--output=latest.db", "--hive=3.1", "--slots=200", cwd=tmp_path, env=cluster)
    assert "mappers" in run("sh", "check-mappers.sh", "2024-01-05", cwd=tmp_path)
    (tmp_path / "jobs/everything.hql").write_text(
        "select max(label_3), max(event_time), sum(id * score) from web.events;"
    )
    result = subprocess.run(
        ["sh", "check-mappers.sh", "2024-01-05"], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 4 and "past --max-mappers" in result.stderr


def test_the_docs_build_from_conda_forge(orcplan, table, tmp_path):
    run("git", "clone", "--depth=1", ROOT.as_uri(), tmp_path)
    (commands,) = re.findall(r"```sh\n(micromamba .*?)```", (ROOT / "docs/install.md").read_text(), re.S)
    run("sh", "-ec", commands, cwd=tmp_path)
    planned = run(tmp_path / "build/orcplan", "plan", table, "--format=json", env={})
    assert json.loads(planned) == orcplan.json("plan", table)
