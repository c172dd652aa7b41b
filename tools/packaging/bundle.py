"""bundle.py TOOLCHAIN TREE LIBDIR LICENCES: makes what a conda toolchain built need nothing but glibc.

The libraries that TREE links are copied to TREE/LIBDIR/orcplan under names of their own, so that a process
which already has the host's libz or libstdc++ still loads these. Their licences go to TREE/LICENCES.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Loaded on first use and by this name, like libcurl, libcrypto and libsasl2. Those are left to the host, with
# its certificates, its Kerberos set-up and its security updates; but few hosts have this one.
ISAL = "libisal.so.2"


class Bundle:
    def __init__(self, toolchain: Path, libraries: Path, licences: Path, scratch: Path) -> None:
        self.toolchain, self.libraries, self.licences = toolchain, libraries, licences
        packages = [json.loads(path.read_text()) for path in toolchain.glob("conda-meta/*.json")]
        self.owners = {name: package for package in packages for name in package["files"]}
        # An older libgomp in the process would take some calls and not others, and a fork then hang.
        exported = self.run("*-linux-gnu-nm", "-Dj", "--defined-only", toolchain / "lib/libgomp.so.1")
        symbols = set(re.findall(r"^((?:GOMP|omp)_\w+)@", exported, re.MULTILINE))
        self.renames = scratch / "renames"
        self.renames.write_text("".join(f"{symbol} orcplan_{symbol}\n" for symbol in sorted(symbols)))

    def run(self, tool: str, *arguments: str | Path) -> str:
        (program,) = self.toolchain.glob(f"bin/{tool}")
        return subprocess.check_output([program, *arguments], text=True)

    def add(self, name: str, bundled_name: str) -> None:
        copy, original = self.libraries / bundled_name, (self.toolchain / "lib" / name).resolve()
        if copy.exists():
            return
        shutil.copyfile(original, copy)
        self.relink(copy, "--set-soname", bundled_name)
        package = self.owners[str(original.relative_to(self.toolchain))]
        folder = self.licences / f"{package['name']}-{package['version']}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "SPDX").write_text(f"{package['license']}\n")
        for place in ("info/licenses", "share/licenses"):
            if (texts := Path(package["extracted_package_dir"], place)).is_dir():
                shutil.copytree(texts, folder, dirs_exist_ok=True)

    def relink(self, binary: Path, *changes: str) -> None:
        self.run("*-linux-gnu-strip", "--strip-unneeded", binary)
        for name in self.run("patchelf", "--print-needed", binary).split():
            if (self.toolchain / "lib" / name).exists():
                bundled_name = name.replace("lib", "liborcplan-", 1)
                self.add(name, bundled_name)
                changes += ("--replace-needed", name, bundled_name)
        if changes:
            self.run("patchelf", *changes, binary)
        path = f"$ORIGIN/{os.path.relpath(self.libraries, binary.parent)}"
        self.run("patchelf", "--force-rpath", "--set-rpath", path, binary)
        self.run("patchelf", "--rename-dynamic-symbols", self.renames, binary)
        binary.chmod(0o755)


def main(scratch: str, toolchain: str, tree: str, libdir: str, licences: str) -> None:
    bundle = Bundle(
        Path(toolchain).resolve(), Path(tree, libdir, "orcplan"), Path(tree, licences), Path(scratch)
    )
    bundle.libraries.mkdir()
    for binary in (*Path(tree).glob("bin/*"), *Path(tree, libdir).glob("liborcplan.so*")):
        if not binary.is_symlink():
            bundle.relink(binary)
    bundle.add(ISAL, ISAL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder, *sys.argv[1:])
