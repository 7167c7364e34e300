"""Adds the start-up hook and the configs to the wheel. Everything else is in setup.cfg."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

# site reads .pth files in alphabetical order. This one follows an editable install's own.
HOOK = "paote_allennlp.pth"
CONFIGS = "training_config"


class BuildWithHook(build_py):
    def run(self) -> None:
        super().run()
        # An editable wheel is made from the install folder, and ignores the build folder.
        editable = self.editable_mode
        folder = self.get_finalized_command("install").install_lib if editable else self.build_lib
        self.copy_file(HOOK, str(Path(folder, HOOK)))
        if not editable:
            self.copy_tree(CONFIGS, str(Path(folder, "paote_allennlp", CONFIGS)))


setup(cmdclass={"build_py": BuildWithHook})
