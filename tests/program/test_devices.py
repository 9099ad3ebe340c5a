"""ocotillo devices"""

import re

MEMORY = r"[0-9.]+ of [0-9.]+ GiB free"


def test_with_no_gpu_it_lists_the_cpu_and_says_why(ocotillo):
    lines = ocotillo("devices", env={"CUDA_VISIBLE_DEVICES": "", "OCOTILLO_CACHE": "mine"}).stdout.splitlines()
    assert re.fullmatch(rf"CPU: .+, [1-9][0-9]* cores?, {MEMORY}", lines[0])
    assert re.fullmatch("GPU: none, as .*(driver|without CUDA).*", lines[1])
    assert lines[2:] == ["Cache of compiled code: mine"]


def test_it_lists_a_gpu(ocotillo, gpu):
    line = ocotillo("devices").stdout.splitlines()[1]
    assert re.fullmatch(rf"GPU 0: .+, sm_\d+, \d+ multiprocessors, driver for CUDA 1\d\.\d, {MEMORY}", line)


def test_it_tells_of_a_cache_that_is_not_trusted(ocotillo, tmp_path):
    (tmp_path / "open").mkdir()
    (tmp_path / "open").chmod(0o777)
    assert "another user can write to 'open'" in ocotillo("devices", env={"OCOTILLO_CACHE": "open"}).stdout


def test_it_refuses_an_argument(ocotillo):
    assert "'extra'" in ocotillo.fails("devices", "extra")
