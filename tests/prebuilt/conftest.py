"""The packages that `make dist` left, and the machines and the tree on which they are tried."""

import json

import pytest
from machines import EMULATED, printed, run_without_rust, running
from registry import npm_registry

from release.npm import package_name
from release.platforms import PLATFORMS, THIS_MACHINE
from release.project import DIST, VERSION

BUILT = [platform for platform in PLATFORMS if (DIST / f"{package_name(platform)}-{VERSION}.tgz").exists()]
RUNNABLE = [platform for platform in BUILT if platform.name in (THIS_MACHINE, *EMULATED)]
TREE = {
    ".git/HEAD": "ref: refs/heads/main\n",
    ".github/skills/greet/SKILL.md": "---\nname: greet\ndescription: Grüßt\n---\n",
    ".github/agents/review.agent.md": "---\r\ndescription: Reviews\r\n---\r\nReview the change.\r\n",
    ".github/hooks/log.json": json.dumps({"hooks": {"preToolUse": [{"command": "exit 0", "matcher": "edit|create"}]}}),
}


def pytest_sessionstart():
    if not BUILT:
        pytest.exit(f"{DIST} has no packages of version {VERSION}. Run `make dist` first.", 1)


@pytest.fixture(params=BUILT, ids=lambda platform: platform.name)
def platform(request):
    return request.param


@pytest.fixture
def built():
    return BUILT


@pytest.fixture(scope="session", params=RUNNABLE, ids=lambda platform: platform.name)
def machine(request):
    with running(request.param) as machine:
        yield machine


@pytest.fixture(scope="session")
def tree(tmp_path_factory):
    root = tmp_path_factory.mktemp("a tree")
    for name, text in TREE.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


@pytest.fixture(scope="session")
def npm_install(tmp_path_factory):
    """Runs `npm install kendex-copilot` for a platform, and gives the names of the packages that it brought."""
    with npm_registry(DIST.glob(f"*-{VERSION}.tgz")) as registry:
        source = [f"--registry={registry}", f"--cache={tmp_path_factory.mktemp('npm')}", "--noproxy=127.0.0.1"]

        def npm_install(folder, platform, *flags):
            (folder / "package.json").write_text("{}")
            machine = [
                f"--os={platform.system}",
                f"--cpu={platform.cpu}",
                f"--libc={'musl' if platform.is_musl else 'glibc'}",
            ]
            flags = [*machine, "--no-audit", "--no-update-notifier", *flags]
            printed(run_without_rust(["npm", "install", *source, *flags, "kendex-copilot"], folder))
            return sorted(package.name for package in folder.glob("node_modules/[!.]*"))

        yield npm_install
