"""install.sh with real pip, against stand-ins for the indexes, and the lock against the requirements."""

import os
import shutil
import subprocess
import sys
import zipfile

import pip
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.installation import REPOSITORY


def requirements_in(name):
    lines = (line.partition("#")[0].strip() for line in (REPOSITORY / name).read_text().splitlines())
    return [Requirement(line) for line in lines if line and not line.startswith("-r")]


def test_every_requirement_is_bounded_and_locked():
    locked = requirements_in("constraints.txt")
    assert not any(pin.url for pin in locked)
    for wanted in requirements_in("requirements.txt") + requirements_in("requirements-dev.txt"):
        pins = [pin for pin in locked if canonicalize_name(pin.name) == canonicalize_name(wanted.name)]
        assert {bound.operator for bound in wanted.specifier} & {"<", "=="}, f"{wanted} needs an upper bound."
        assert any(str(pin.specifier).removeprefix("==") in wanted.specifier for pin in pins), f"`make lock`: {wanted}"


def index(folder, version):
    for name in ("torch", "torchvision"):
        (project := folder / name).mkdir(parents=True)
        wheel, info = f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
        (project / "index.html").write_text(f'<!DOCTYPE html><a href="{wheel}">{wheel}</a>')
        with zipfile.ZipFile(project / wheel, "w") as archive:
            archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            archive.writestr(f"{info}/RECORD", "")
    return folder.as_uri()


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, PyPI's torch has no CUDA libraries.")
@pytest.mark.parametrize(
    ("torch", "is_reachable", "installed"), [("cpu", True, "1.0+cpu"), ("cpu", False, "1.0"), ("cuda", True, "1.0")]
)
def test_torchs_cpu_build_is_taken_where_it_is_wanted_and_can_be_had(tmp_path, torch, is_reachable, installed):
    shutil.copy(REPOSITORY / "install.sh", tmp_path)
    for name in ("requirements.txt", "constraints.txt"):
        (tmp_path / name).write_text("torch==1.0\ntorchvision==1.0\n")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    (tmp_path / "lent").mkdir()  # installing pip would take longer than the test
    (tmp_path / "lent" / "pip").symlink_to(pip.__path__[0])
    environment = {
        "PATH": os.environ["PATH"],
        "PYTHONPATH": str(tmp_path / "lent"),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_INDEX_URL": index(tmp_path / "usual", "1.0"),
        "TORCH_INDEX": index(tmp_path / "cpu", "1.0+cpu") if is_reachable else "http://127.0.0.1:9/",
        "TORCH": torch,
    }
    subprocess.run(["sh", tmp_path / "install.sh", tmp_path / "venv/bin/python"], env=environment, check=True)
    found = {path.name.removesuffix(".dist-info") for path in tmp_path.glob("venv/lib/*/site-packages/*.dist-info")}
    assert found == {f"torch-{installed}", f"torchvision-{installed}"}
