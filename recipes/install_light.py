"""Make an environment with only what `--preset fast` needs for English, in either mode.

python3 recipes/install_light.py .light

An extra can only add packages, so this installs kptk without its requirements, and then some of
them. It needs nothing but Python and pip.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from configparser import ConfigParser
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NEEDED = """breame filelock langcodes lemminflect loky msgpack numpy pyarrow pycld2 PyStemmer regex
safetensors scipy stopwordsiso threadpoolctl tqdm typer wordfreq"""
# Its one requirement is the client of Hugging Face's hub, which only downloads use.
NEEDED_ALONE = "tokenizers"
# Tests, sources and headers; Arrow's clients of network services; a word list for Jieba.
UNUSED = (
    *(f"{package}/**/tests" for package in ("numpy", "pyarrow", "scipy")),
    *(f"**/*.{suffix}" for suffix in ("cc", "h", "pxd", "pxi", "pyx")),
    *(f"pyarrow/*{service}*" for service in ("flight", "_s3", "_gcs", "_azure")),
    "wordfreq/data/jieba_zh_orig.txt",
)


def requirements(names: str) -> list[str]:
    """Return them with the versions that the plain install asks for."""
    (config := ConfigParser()).read(ROOT / "setup.cfg", "utf-8")
    lines = config["options"]["install_requires"].split()
    by_name = {re.split(r"[^\w-]", line)[0]: line for line in lines}
    return [by_name[name] for name in names.split()]


def remove_unused(packages: Path) -> None:
    for path in [path for pattern in UNUSED for path in packages.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def link_copies(packages: Path) -> None:
    """A wheel cannot hold links, so it has a shared library once for each of its names."""
    firsts: dict[bytes, Path] = {}
    for path in packages.rglob("lib*.so*"):
        if (first := firsts.setdefault(sha256(path.read_bytes()).digest(), path)) != path:
            path.unlink()
            path.symlink_to(os.path.relpath(first, path.parent))


def install(folder: Path) -> Path:
    """Return the command's path."""
    venv.create(folder, symlinks=os.name != "nt")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": folder}))
    # Whatever is on PYTHONPATH would pass for installed. The trial runs compile what is used.
    ignored = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
    settings = {name: value for name, value in os.environ.items() if name not in ignored}

    def run(*command: str | Path) -> None:
        subprocess.run(command, check=True, env=settings, stdout=subprocess.DEVNULL)

    def pip_install(*arguments: str | Path) -> None:
        run(sys.executable, "-m", "pip", "--python", folder, "install", "--no-compile", *arguments)

    pip_install("pip", *requirements(NEEDED))
    pip_install("--no-deps", *requirements(NEEDED_ALONE), ROOT)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    remove_unused(packages)
    link_copies(packages)
    sample = ROOT / "keyphrase_toolkit" / "corpus" / "sample.jsonl"
    for mode in ("unsupervised", "supervised"):
        run(scripts / "kptk", "extract", sample, "--preset", "fast", "--mode", mode)
    return scripts / "kptk"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a new one, for the virtual environment")
    folder = parser.parse_args().folder.absolute()
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("error: kptk needs Python 3.11 or later.")
    if os.path.lexists(folder):
        sys.exit(f"error: {folder} exists. Remove it, or choose a new folder.")
    command = None
    try:
        command = install(folder)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: nothing was installed: {error}")
    finally:
        if command is None:
            shutil.rmtree(folder, ignore_errors=True)
    size = sum(path.lstat().st_size for path in folder.rglob("*"))
    print(f"Installed {size / 1e6:.0f} MB. Try: {command} extract FILE --preset fast")


if __name__ == "__main__":
    main()
