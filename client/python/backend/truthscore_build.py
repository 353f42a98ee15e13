"""Builds the wheels and the sdist, with nothing but Python and Go.

It is the build backend (PEP 517) that pip calls, and the program behind `make wheel`:

    truthscore_build.py version
    truthscore_build.py sdist FOLDER
    truthscore_build.py wheel FOLDER [PLATFORM...]

A wheel holds the truthscore program as a script, so pip puts it on PATH with no Python
between. The wheel command also leaves each program beside its wheel.
"""

import base64
import email
import hashlib
import io
import os
import platform
import shutil
import stat
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

RELEASE = "0.2.0"
"""The next or present release. A commit that is not tagged with it gets a suffix."""

PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE.parents[1]

# The program is static, so it suits any C library. Go 1.26 needs macOS 12.
_LINUX = "manylinux2014_{0}.manylinux_2_17_{0}.musllinux_1_1_{0}"
PLATFORM_TAGS = {
    "linux-amd64": _LINUX.format("x86_64"),
    "linux-arm64": _LINUX.format("aarch64"),
    "darwin-amd64": "macosx_12_0_x86_64",
    "darwin-arm64": "macosx_12_0_arm64",
}
_PROCESSORS = {"x86_64": "amd64", "aarch64": "arm64"}

_METADATA = """\
Metadata-Version: 2.4
Name: truthscore
Version: {version}
Summary: Scores variant callsets and taxonomic annotations against known truth
Project-URL: Source, https://github.com/truthscore/truthscore
License-Expression: MIT
License-File: LICENSE
Classifier: Topic :: Scientific/Engineering :: Bio-Informatics
Classifier: Typing :: Typed
Requires-Python: >=3.10
Requires-Dist: grpcio>=1.51
Requires-Dist: protobuf>=4.21
Description-Content-Type: text/markdown

{readme}"""


def version() -> str:
    """Return the one version of the wheel and of the program."""
    if (ROOT / "PKG-INFO").exists():
        return str(email.message_from_bytes((ROOT / "PKG-INFO").read_bytes())["Version"])
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        return RELEASE
    dirty = ".dirty" if _git("status", "--porcelain", "--untracked-files=no") else ""
    if not dirty and f"v{RELEASE}" in _git("tag", "--points-at", "HEAD").split():
        return RELEASE
    return f"{RELEASE}+g{_git('rev-parse', 'HEAD')[:7]}{dirty}"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    """Build a wheel for this machine, or one of the client alone if the program cannot be built."""
    machine = platform.machine()
    target = f"{sys.platform}-{_PROCESSORS.get(machine, machine)}"
    with tempfile.TemporaryDirectory() as scratch:
        try:
            tag = PLATFORM_TAGS[target]
            return _write_wheel(Path(wheel_directory), tag, _build_program(Path(scratch), target))
        except (KeyError, FileNotFoundError, subprocess.CalledProcessError) as error:
            print(f"truthscore: no program, so the client needs a server: {error}", file=sys.stderr)
    return _write_wheel(Path(wheel_directory), "any", None)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Build an archive of the repository less its tests' data, from which pip can build a wheel."""
    stem = f"truthscore-{version()}"
    with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        files = {
            name: (ROOT / name).read_bytes()
            for name in _git("ls-files", "-z").split("\0")
            if (ROOT / name).is_file() and "testdata" not in Path(name).parts
        }
        for name, content in (files | {"PKG-INFO": _metadata()}).items():
            entry = tarfile.TarInfo(f"{stem}/{name}")
            entry.size, entry.mode = (
                len(content),
                0o755 if os.access(ROOT / name, os.X_OK) else 0o644,
            )
            archive.addfile(entry, io.BytesIO(content))
    return f"{stem}.tar.gz"


def _git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True)


def _metadata() -> bytes:
    readme = (PACKAGE / "README.md").read_text("utf-8")
    return _METADATA.format(version=version(), readme=readme).encode()


def _build_program(folder: Path, target: str) -> Path:
    """Build as the Makefile's build does."""
    program = folder.resolve() / f"truthscore-{target}"
    system, processor = target.split("-")
    link = f"-s -w -X github.com/truthscore/truthscore/internal/cli.release={version()}"
    subprocess.run(
        ["go", "build", "-trimpath", "-tags", "grpcnotrace", "-ldflags", link, "-o", program, "."],
        cwd=ROOT,
        env=os.environ | {"CGO_ENABLED": "0", "GOOS": system, "GOARCH": processor},
        check=True,
    )
    return program


def _write_wheel(folder: Path, platform_tag: str, program: Path | None) -> str:
    stem, source = f"truthscore-{version()}", PACKAGE / "src"
    script, info = f"{stem}.data/scripts/truthscore", f"{stem}.dist-info"
    files = {
        file.relative_to(source).as_posix(): file.read_bytes()
        for file in sorted(source.rglob("*"))
        if file.suffix in {".py", ".pyi", ".typed", ".pth"}
    }
    if program:
        files[script] = program.read_bytes()
    tags = "".join(f"Tag: py3-none-{tag}\n" for tag in platform_tag.split("."))
    pure = "false" if program else "true"
    wheel = f"Wheel-Version: 1.0\nGenerator: truthscore_build\nRoot-Is-Purelib: {pure}\n{tags}"
    files[f"{info}/WHEEL"] = wheel.encode()
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/licenses/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    record = [f"{name},sha256={_hash(content)},{len(content)}\n" for name, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    wheel_name = f"{stem}-py3-none-{platform_tag}.whl"
    with zipfile.ZipFile(folder / wheel_name, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # Its fixed date makes the wheel reproducible.
            entry.external_attr = (stat.S_IFREG | (0o755 if name == script else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel_name


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def main() -> None:
    match sys.argv[1:]:
        case ["version"]:
            print(version())
        case ["sdist", folder]:
            Path(folder).mkdir(exist_ok=True)
            print(build_sdist(folder))
        case ["wheel", folder, *targets] if set(targets) <= PLATFORM_TAGS.keys():
            for target in targets or PLATFORM_TAGS:
                program = _build_program(Path(folder), target)
                print(_write_wheel(Path(folder), PLATFORM_TAGS[target], program))
        case _:
            sys.exit(f"{__doc__}\nThe platforms are {', '.join(PLATFORM_TAGS)}.")


if __name__ == "__main__":
    main()
