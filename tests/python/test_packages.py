"""Each way of installing runs the main job, outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import BUILD, HARBOUR, PROGRAM, SOURCE, output_of

MAIN_JOB = ["run", "edge-betweenness", "harbour.csv", "--weighted", "--top", "1"]
IN_PYTHON = "import edgewise; print(edgewise.edge_betweenness('harbour.csv', weighted=True, top=1))"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    shutil.copy(HARBOUR, tmp_path)
    monkeypatch.chdir(tmp_path)


def runs_the_main_job(program):
    return output_of(program, *MAIN_JOB).endswith("Market,North Bridge,34\n")


def install_with_pip(what):
    # With the compiler and the flags of scripts/test, ccache has every object already.
    defines = f"EDGEWISE_WERROR=ON;EDGEWISE_CUDA={os.environ.get('EDGEWISE_CUDA', 'AUTO')}"
    environment = {"CXX": "c++", **os.environ, "SKBUILD_CMAKE_DEFINE": defines}
    output_of(sys.executable, "-m", "venv", "--without-pip", "env")
    pip = [sys.executable, "-m", "pip", "--python", "env/bin/python"]
    output_of(*pip, "install", "--no-compile", what, env=environment)


def check_python_install():
    assert runs_the_main_job("env/bin/edgewise")
    assert output_of("env/bin/python", "-c", IN_PYTHON).split()[-3:] == ["North", "Bridge", "34.0"]
    version = output_of("env/bin/python", "-c", "import edgewise; print(edgewise.__version__)")
    assert version.strip() in output_of("env/bin/edgewise", "--version").split()


def check_prefix(prefix):
    assert runs_the_main_job(prefix / "bin/edgewise")
    examples = prefix / "share/doc/edgewise/examples"
    output_of("cmake", "-S", examples, "-B", "example", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", "example")
    assert output_of("example/edgewise-example", "harbour.csv").startswith("Market - North Bridge")


def test_the_wheel_and_what_it_says_of_a_missing_library(tmp_path):
    install_with_pip(*(BUILD / "dist").glob("*.whl"))
    check_python_install()

    (package,) = tmp_path.glob("env/lib/*/site-packages/edgewise")
    owners = json.loads((package / "libraries.json").read_text())
    (package / "libraries.json").write_text(json.dumps({"libgone.so": owners["libsqlite3.so.0"]}))
    for binary in (package / "bin/edgewise", *package.glob("_native*.so")):
        output_of("patchelf", "--add-needed", "libgone.so", binary)
    for words in (["env/bin/edgewise", "--version"], ["env/bin/python", "-c", IN_PYTHON]):
        failed = subprocess.run(words, capture_output=True, text=True, check=False)
        assert "apt-get install libsqlite3-0" in failed.stderr


@pytest.mark.timeout(3600)
def test_a_git_url(tmp_path):
    git = ["git", f"--git-dir={tmp_path}/repository.git", f"--work-tree={SOURCE}"]
    output_of("git", "init", "--quiet", "--bare", "repository.git")
    output_of(*git, "add", "--all", cwd=SOURCE)
    output_of(
        *git, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "All"
    )
    install_with_pip(f"git+file://{tmp_path}/repository.git")
    check_python_install()


def test_a_build_names_the_packages_that_it_lacks(tmp_path):
    query = tmp_path / "dpkg-query"
    query.write_text('#!/bin/sh\ncase "$*" in *libucx-dev) ;; *) echo installed ;; esac\n')
    query.chmod(0o755)
    failed = subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "--no-deps", f"-Cbuild-dir={tmp_path}/b", SOURCE],
        env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert failed.returncode != 0
    assert "apt-get install libucx-dev" in failed.stderr


def test_only_a_worker_waits_for_the_hooks_of_ucx(processes):
    started = [processes.coordinator("--no-state"), processes.worker("only")]
    processes.client().wait_for_workers(1)
    environments = [Path(f"/proc/{process.pid}/environ").read_bytes() for process in started]
    assert [b"UCX_MEM_EVENTS=no" in one for one in environments] == [True, False]


def test_cmake_install(tmp_path):
    output_of("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix")
    check_prefix(tmp_path / "prefix")


def test_the_deb(tmp_path):
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (deb,) = tmp_path.glob("*.deb")
    needs = output_of("dpkg-deb", "--field", deb, "Depends")
    assert "libucx0" in needs
    assert "-dev" not in needs
    output_of("dpkg-deb", "--extract", deb, "root")
    check_prefix(tmp_path / "root/usr")
    assert (tmp_path / "root/usr/share/bash-completion/completions/edgewise").exists()


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("co", "convert coordinator completion"),
        ("run edge", "edge-betweenness edge-vitality"),
        ("run --norm", "--normalized"),
    ],
)
def test_bash_completes(line, offers):
    script = f"""source <('{PROGRAM}' completion bash)
        COMP_WORDS=(edgewise {line}) COMP_CWORD={len(line.split())}
        _edgewise && echo "${{COMPREPLY[@]}}"
    """
    assert sorted(output_of("bash", "-c", script).split()) == sorted(offers.split())
