import pytest

from datamind.sandbox.folders import remove_folder


def stopped_by(execution):
    assert not execution.ok
    assert execution.stderr.splitlines()[-1].startswith("Stopped: ")
    return execution.stderr.splitlines()[-1]


async def test_the_time_limit_ends_a_script_that_ignores_signals(run, adjust):
    adjust("limits", timeout_seconds=1.5)
    execution = await run("""
        import os, signal, time
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        print('started')
        os.close(1), os.close(2)
        time.sleep(600)
    """)
    assert execution.stdout == "started\n"
    assert "time limit of 1.5 s (DATAMIND__SANDBOX__TIMEOUT_SECONDS)" in stopped_by(execution)


@pytest.mark.parametrize("handler", ["SIG_DFL", "SIG_IGN"])
async def test_the_cpu_limit(run, adjust, handler):
    adjust("limits", cpu_seconds=1)
    execution = await run(f"import signal\nsignal.signal(signal.SIGXCPU, signal.{handler})\nwhile True: pass")
    assert "CPU_SECONDS" in stopped_by(execution)


@pytest.mark.parametrize("code", ["x = np.ones(100_000_000)", "x = [b'x' * (n + 2**20) for n in range(800)]"])
async def test_the_memory_limit(run, code):
    assert "MEMORY_MB" in stopped_by(await run(f"{code}\nimport time\ntime.sleep(20)"))


async def test_memory_that_the_kernel_does_not_count_is_watched(run, adjust):
    adjust("mechanisms", seccomp=False)
    code = """
        import mmap, time
        shared = mmap.mmap(-1, 400 << 20)
        np.frombuffer(shared, 'u1')[::4096] = 1
        time.sleep(20)
    """
    assert "MEMORY_MB" in stopped_by(await run(code))


async def test_the_libraries_do_not_count_towards_the_memory_limit(run):
    assert (await run("np.ones(25_000_000).sum()")).stdout == "25000000.0\n"


async def test_a_script_cannot_raise_its_limits(run):
    execution = await run("import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))")
    assert "not allowed to raise" in execution.stderr


async def test_the_file_size_limit_keeps_no_half_file(run):
    execution = await run("open('output/big.csv', 'wb').write(bytes(3 << 20))")
    assert "FILE_SIZE_MB" in stopped_by(execution)
    assert execution.output_files == ()


@pytest.mark.parametrize(
    "code",
    [
        "for n in range(8): open(str(n), 'wb').write(bytes(1 << 20))",
        "import tempfile, time\nhidden = [tempfile.TemporaryFile() for _ in range(8)]\n"
        "for file in hidden: file.write(bytes(1 << 20))\ntime.sleep(20)",
    ],
)
async def test_the_disk_limit_counts_all_files_even_deleted_ones(run, code):
    assert "DISK_MB" in stopped_by(await run(code))


@pytest.mark.parametrize("step", ["open(str(n), 'w').close()", "os.mkdir('d'); os.chdir('d')"])
async def test_the_limit_on_files_leaves_nothing_behind(run, tmp_path, step):
    execution = await run(f"import os\nprint(os.getcwd())\nfor n in range(1500): {step}")
    assert "1000 files" in stopped_by(execution)
    assert not (tmp_path / execution.stdout.strip()).exists()


def test_removing_a_folder_follows_no_link(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/file").touch()
    (tmp_path / "run").mkdir()
    (tmp_path / "run/locked").mkdir(mode=0)
    (tmp_path / "run/link").symlink_to(tmp_path / "mine")
    remove_folder(tmp_path / "run")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["file", "mine"]


async def test_the_limit_on_threads(run):
    execution = await run("""
        import threading, time
        threading.stack_size(1 << 18)
        for _ in range(100): threading.Thread(target=time.sleep, args=[20]).start()
    """)
    assert "64 threads" in stopped_by(execution)


async def test_long_output_keeps_whole_lines_of_its_start_and_end(run):
    execution = await run("""
        import sys
        print(*range(100_000, 200_000), sep='\\n')
        sys.stderr.write('noise' * 100_000 + '\\n')
        1 / 0
    """)
    lines = execution.stdout.splitlines()
    assert (lines[0], lines[-1]) == ("100000", "199999")
    assert [line for line in lines if len(line) != 6] == [
        "[Output cut: 700,000 bytes is past the limit (DATAMIND__SANDBOX__OUTPUT_KB).]"
    ]
    assert max(len(execution.stdout), len(execution.stderr)) <= 8 * 1024
    assert execution.stderr.endswith("ZeroDivisionError: division by zero\n")
