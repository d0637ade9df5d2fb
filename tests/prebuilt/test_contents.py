"""What can be told of a platform's packages without running them."""

import re
import tarfile
import zipfile

import pytest
from registry import manifest_of

from release.archives import archive_name, program_archive_name
from release.npm import package_name
from release.platforms import PLATFORMS
from release.project import DIST, NAME, ROOT, VERSION, refuse_other_version

# A file's first bytes name its format and its processor.
HEADERS = {
    "linux-x64": rb"\x7fELF.{14}\x3e\0",
    "linux-x64-musl": rb"\x7fELF.{14}\x3e\0",
    "linux-arm64": rb"\x7fELF.{14}\xb7\0",
    "darwin-x64": rb"\xcf\xfa\xed\xfe\x07\0\0\x01",
    "darwin-arm64": rb"\xcf\xfa\xed\xfe\x0c\0\0\x01",
    "win32-x64": rb"MZ.{0,1024}PE\0\0\x64\x86",
}
GLIBC_OF_NODE_20 = 28


def member(archive, ending):
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as files:
            (name,) = (name for name in files.namelist() if name.endswith(ending))
            return files.read(name)
    with tarfile.open(archive) as files:
        (name,) = (name for name in files.getnames() if name.endswith(ending))
        return files.extractfile(name).read()


def wheel_of(platform):
    tag = platform.wheel_tag if platform.is_musl else platform.wheel_tag.replace("linux", "manylinux*")
    (wheel,) = DIST.glob(f"*-{VERSION}-cp310-abi3-*{tag}.whl")
    return wheel


def libraries_of(platform):
    """And its program, each by the name through which it is entered."""
    c_archive = next(DIST.glob(f"{archive_name(platform)}.*"))
    return {
        b"napi_register_module_v1": member(DIST / f"{package_name(platform)}-{VERSION}.tgz", ".node"),
        b"PyInit__native": member(wheel_of(platform), (".so", ".pyd")),
        b"kendex-copilot": member(next(DIST.glob(f"{program_archive_name(platform)}.*")), f"/{platform.program}"),
        b"kendex_copilot_call": member(c_archive, platform.shared_library("kendex_copilot")),
    }


def test_each_library_is_for_its_platform(platform):
    for entry, library in libraries_of(platform).items():
        assert re.match(HEADERS[platform.name], library, re.S) and entry in library, entry
        assert all(int(minor) <= GLIBC_OF_NODE_20 for minor in re.findall(rb"GLIBC_2\.(\d+)", library)), entry


def test_npm_brings_one_addon(platform, npm_install, tmp_path):
    assert npm_install(tmp_path, platform) == [NAME, package_name(platform)]


def test_the_main_package_builds_nothing_and_knows_every_addon():
    tarball = DIST / f"{NAME}-{VERSION}.tgz"
    manifest, loader = manifest_of(tarball), member(tarball, "/addon.js").decode()
    assert "scripts" not in manifest
    assert manifest["optionalDependencies"] == {package_name(platform): VERSION for platform in PLATFORMS}
    assert set(re.findall(r'require\("(kendex.*?)"\)', loader)) == set(manifest["optionalDependencies"])
    with tarfile.open(tarball) as files:
        assert not [name for name in files.getnames() if name.endswith(".node")]


def test_the_sdist_has_the_core():
    sdist = DIST / f"kendex_copilot-{VERSION}.tar.gz"
    assert member(sdist, "/kendex-copilot/src/lib.rs") == (ROOT / "kendex-copilot/src/lib.rs").read_bytes()


def test_each_package_has_the_readme_and_its_metadata(platform):
    first_line = (ROOT / "README.md").read_bytes().splitlines()[2]
    metadata = member(wheel_of(platform), "/METADATA")
    assert first_line in metadata and b"\nKeywords: copilot" in metadata
    for name in (NAME, package_name(platform)):
        tarball = DIST / f"{name}-{VERSION}.tgz"
        assert first_line in member(tarball, "package/README.md") and "copilot" in manifest_of(tarball)["keywords"]


def test_a_tag_of_another_version_is_refused():
    refuse_other_version(f"v{VERSION}")
    with pytest.raises(SystemExit, match="has the version"):
        refuse_other_version(f"v{VERSION}1")
