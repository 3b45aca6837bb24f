"""Fixtures for the tests of the lab itself."""
import subprocess

import pytest

from pmukit_lab import kernel, userland
from pmukit_lab.arch import AARCH64


@pytest.fixture(scope="session")
def warm_cache():
    """A first run reports its downloads on stderr, which some tests compare exactly."""
    kernel.fetch(AARCH64)
    userland.base(AARCH64)


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compile source text as a user would. The suffix of `source_name` gives the language."""
    def build(source_name, text, *flags, arch=AARCH64, output=None):
        source = tmp_path_factory.mktemp("build") / source_name
        source.write_text(text)
        built = source.with_name(output or source.stem)
        compiler = f"{arch.triplet}-{'g++' if source.suffix == '.cpp' else 'gcc'}"
        subprocess.run([compiler, "-o", built, source, *flags], check=True)
        return built

    return build
