"""The shared library exports what the headers declare, and the headers stand alone."""
import re

import pytest

from support.install import needed_libraries, run
from support.paths import BUILD, DIST

INCLUDE = DIST / "host/include"
HEADERS = sorted(path.name for path in INCLUDE.glob("pmukit/*.h"))
NOT_IN_LIBPMUKIT = {"driver.h", "pmu.h", "vpmu.h"}


def declared(tmp_path):
    """The external functions of libpmukit's headers, as the compiler lists them."""
    run("gcc", f"-I{INCLUDE}", "-fsyntax-only", "-aux-info", tmp_path / "list", "-xc", "-",
        input="".join(f"#include <pmukit/{name}>\n" for name in HEADERS
                      if name not in NOT_IN_LIBPMUKIT))
    return set(re.findall(r"/pmukit/.* extern [^(]*?(\w+) \(", (tmp_path / "list").read_text()))


def defined(library, *options):
    rows = map(str.split, run("nm", "--defined-only", "--extern-only", *options, library)
               .splitlines())
    return {row[2] for row in rows if len(row) == 3 and row[1] != "A"}


@pytest.mark.parametrize("arch", ["host", "aarch64", "armv7"])
def test_the_exports_are_the_declared_functions_and_have_versions(arch, tmp_path):
    library = BUILD / arch / "src/libpmukit.so"
    exports = defined(library, "--dynamic")
    assert {symbol.split("@")[0] for symbol in exports} == declared(tmp_path) >= {"pmk_open"}
    assert [name for name in exports if not re.fullmatch(r"pmk_\w+@@PMUKIT_[\d.]+", name)] == []
    assert "soname: [libpmukit.so.0]" in run("readelf", "-d", library)
    assert [name for name in needed_libraries(library)
            if not name.startswith(("libc.so", "ld-linux", "libgcc_s"))] == []


@pytest.mark.parametrize("archive", ["host/lib/libpmukit.a", "aarch64/lib/libpmukit.a",
                                     "armv7/lib/libpmukit.a", "host/lib/libpmukit_vpmu.a",
                                     "firmware/lib/aarch64/libpmukit_freestanding.a"])
def test_an_archive_takes_no_name_of_its_user(archive):
    names = defined(DIST / archive)
    assert names and [name for name in names if not name.startswith("pmk_")] == []


@pytest.mark.parametrize("compiler", ["gcc -xc -std=c99", "gcc -xc -std=c11", "clang -xc -std=c99",
                                      "g++ -xc++ -std=c++11", "clang -xc++ -std=c++17"])
def test_each_header_compiles_alone(compiler, tmp_path):
    for name in HEADERS:
        (tmp_path / f"{name}.c").write_text(f"#include <pmukit/{name}>\n" * 2 + "int user;\n")
    run(*compiler.split(), "-pedantic", "-Wall", "-Wextra", "-Wundef", "-Wshadow", "-Werror",
        "-fsyntax-only", f"-I{INCLUDE}", *tmp_path.iterdir())
