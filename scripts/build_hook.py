"""Puts the built dashboard in every wheel, sdist and editable install, and the firmware's sources in every wheel."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

dashboard = runpy.run_path(str(Path(__file__).with_name("dashboard.py")))


class PackageHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return [] if dashboard["is_current"]() or dashboard["has_node"]() else [dashboard["NODE_PACKAGE"]]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        dashboard["build"]()
        # An editable install reads them in the checkout, where they may be edited.
        if self.target_name == "wheel" and version != "editable":
            for name in ("firmware/Makefile", "firmware/dewline"):
                build_data["force_include"][name] = f"dewline/{name}"
