"""Puts the start-up hook at the top of the wheel. Everything else is in setup.cfg."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

# site reads .pth files in alphabetical order. This one follows an editable install's own.
HOOK = "paote_allennlp.pth"


class BuildWithHook(build_py):
    def run(self) -> None:
        super().run()
        # An editable wheel is made from the install folder, and ignores the build folder.
        editable = self.editable_mode
        folder = self.get_finalized_command("install").install_lib if editable else self.build_lib
        self.copy_file(HOOK, str(Path(folder, HOOK)))


setup(cmdclass={"build_py": BuildWithHook})
