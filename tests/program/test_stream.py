"""ocotillo stream: its flags and its tables. Its speed belongs to the benchmarks."""

import csv

import pytest

ARRAYS = {"Copy": 2, "Mul": 2, "Add": 3, "Triad": 3, "Dot": 2}


@pytest.mark.parametrize(("flags", "size"), [((), 8), (("--float", "--device", 0), 4)])
def test_each_rate_is_the_bytes_moved_in_the_least_time(ocotillo, backend, flags, size):
    done = ocotillo("stream", "--arraysize", 5003, "--numtimes", 4, "--csv", "--backend", backend, *flags)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [row["function"] for row in rows] == list(ARRAYS)
    for row in rows:
        least, mean, most = (float(row[f"{which}_runtime"]) for which in ("min", "avg", "max"))
        assert (row["num_times"], row["n_elements"], row["sizeof"]) == ("4", "5003", str(size))
        assert 0 < least <= mean <= most
        assert float(row["max_MB_per_sec"]) * 1e6 * least == pytest.approx(ARRAYS[row["function"]] * 5003 * size, 1e-4)


def test_managed_memory_validates(ocotillo, gpu):
    assert "managed memory" in ocotillo("stream", "-s", 5003, "-n", 2, "--managed", "--backend", gpu).stdout


def test_several_ranks_print_one_table(ocotillo):
    assert ocotillo("stream", "-s", 100, "-n", 2, "--backend", "cpu", ranks=2).stdout.count("Triad") == 1


def test_list_shows_the_devices(ocotillo):
    assert ocotillo("stream", "--list").stdout.startswith("CPU: ")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--arraysize", "12x"), "--arraysize takes a whole number"),
        (("--numtimes", 1), "from 2"),
        (("--numtimes",), "--numtimes needs a value"),
        (("--triad",), "unknown option '--triad'"),
        (("--backend", "cpu", "--managed"), "--managed needs a GPU"),
        (("--backend", "cpu", "--arraysize", 2**47), "bytes"),
    ],
)
def test_a_bad_request_is_refused_by_name(ocotillo, flags, words):
    assert words in ocotillo.fails("stream", *flags)
