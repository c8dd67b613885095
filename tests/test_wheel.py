import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent
PACKAGES = ["core/sepset_core", "service/sepset", "workers/sepset_workers", "migrations/sepset_migrations"]


def test_the_wheel_holds_every_source_migration_and_asset(tmp_path):
    wheel = tmp_path / next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    expected = {
        file.relative_to((ROOT / package).parent).as_posix()
        for package in PACKAGES
        for file in (ROOT / package).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected
