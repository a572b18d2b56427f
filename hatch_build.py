"""Packs written data for the wheel, which keeps the base install under its size limit."""

import shutil
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackPosts(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = Path(mkdtemp())
        for folder in self.build_config.target_config["exclude"] if version != "editable" else ():
            packed = shutil.make_archive(str(self._scratch / folder), "xztar", Path(self.root, folder))
            build_data["force_include"][packed] = f"{folder}.tar.xz"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._scratch)
