"""Steps, callbacks, Ctrl-C and files."""

import signal
import threading
import time

import numpy as np
import pytest
from mpi4py import MPI
from simulations import CELLS, bits, is_last_rank, small

import ocotillo
from ocotillo import InputError, SolverError, StateError

RUN = {"tout": 0.1, "outstep": 0.05, "outdir": "out"}


def heat(sim):
    sim["Energy"] = np.asarray(sim["Energy"]) * (1 + sim.centres[0] / 10)


def test_two_simulations_keep_apart(backend):
    first, second = small(backend), small(backend, gamma=2, integrator="split")
    for _ in range(5):
        first.step()
        second.step()
    for mixed, keys in [(first, {}), (second, {"gamma": 2, "integrator": "split"})]:
        with small(backend, **keys) as alone:
            alone.step(5)
            assert bits(alone) == bits(mixed)
    assert bits(first) != bits(second)


def test_advance_ends_at_its_time_and_keeps_the_mass(backend):
    sim = small(backend)
    sim.advance(0.07)
    assert sim.time == 0.07
    assert sim.measure("mass") == pytest.approx(2, rel=1e-14)
    assert sim.measure("density_max") == sim.gather("density").max()
    for wrong, message in [
        (lambda: sim.advance(0), "cannot advance from"),
        (lambda: sim.step(-1), "steps must be 0 or more"),
        (lambda: sim.step(every=0), "every must be 1 or more"),
        (lambda: sim.measure("charm"), "no column 'charm'"),
        (lambda: sim.gather("charm"), "no field 'charm'; there are: density"),
        (sim.run, "needs the key tout"),
        (sim.stop, "stop is for a callback"),
        (lambda: sim.step(callback=lambda sim: sim.step()), "a callback cannot take steps"),
        (lambda: sim.step(callback=lambda sim: sim.close()), "a callback cannot close"),
    ]:
        with pytest.raises(InputError, match=message):
            wrong()


def test_a_callback_acts_as_a_loop_would(backend):
    steered, looped = small(backend), small(backend)
    steered.step(7, callback=heat, every=3)
    for steps in (3, 3):
        looped.step(steps)
        heat(looped)
    looped.step()
    assert bits(steered) == bits(looped)


def test_one_rank_can_stop_all(backend):
    sim = small(backend)
    sim.advance(9, callback=lambda sim: sim.steps == 4 and is_last_rank(sim) and sim.stop())
    assert sim.steps == 4
    with pytest.raises(KeyError if is_last_rank(sim) else SolverError, match="lost"):
        sim.advance(9, callback=lambda sim: is_last_rank(sim) and {}["lost"])
    assert sim.steps == 5


@pytest.fixture
def ctrl_c():
    """A job that a shell starts in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_on_one_rank_stops_all_between_steps(backend, ctrl_c):
    sim, undisturbed = small(backend), small(backend)

    def interrupt():
        while sim.steps < 5:
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    if is_last_rank(sim):
        threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        sim.advance(1e9)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    sim.step(2)
    undisturbed.step(sim.steps)
    assert bits(sim) == bits(undisturbed)


def test_an_interrupted_run_goes_on_in_this_process_or_the_next(backend, folder, ctrl_c):
    def interrupt(sim):
        if sim.steps == 3 and sim.comm.rank == 0:
            signal.raise_signal(signal.SIGINT)
        heat(sim)

    whole = small(backend, **RUN)
    assert whole.run(callback=heat)
    assert np.array_equal(ocotillo.load("out")["Energy"], whole.gather("Energy"))
    for outdir in ("continued", "resumed"):
        keys = RUN | {"outdir": outdir, "resume": True}
        sim = small(backend, **keys)
        with pytest.raises(KeyboardInterrupt):
            sim.run(callback=interrupt)
        assert (folder / outdir / "checkpoint-3/0.h5").exists()
        if outdir == "resumed":
            sim.close()
            sim = small(backend, **keys)
        assert sim.steps == 3
        assert sim.run(callback=heat)
        assert bits(sim) == bits(whole)
        assert (folder / outdir / "history.csv").read_text() == (folder / "out/history.csv").read_text()
        assert sim.run()
        assert small(backend, **keys).run()


def test_a_stopped_run_that_other_steps_finish_writes_its_end(folder):
    sim = small("cpu", **RUN)
    assert not sim.run(callback=lambda sim: sim.stop())
    sim.advance(0.1)
    assert sim.run()
    assert ocotillo.load("out").time == 0.1


def test_a_run_shows_its_progress_and_spares_anothers_files(folder, capsys):
    sim = small("cpu", **RUN)
    sim.run()
    assert ("t = 0.1 of 0.1" in capsys.readouterr().err) == (sim.comm.rank == 0)
    assert [each.time for each in ocotillo.load_series("out")] == [0, 0.05, 0.1]
    with pytest.raises(InputError, match="holds the output of another run"):
        small("cpu", **RUN).run()
    with pytest.raises(InputError, match="outstep"):
        small("cpu", **RUN | {"outstep": 1e-9}).run()


def test_a_state_that_a_callback_spoils_is_not_saved_and_can_be_repaired(backend, folder):
    sim = small(backend, **RUN)
    with pytest.raises(InputError, match="after the callback, the state is not physical: density is -1"):
        sim.run(callback=lambda sim: sim.__setitem__("density", -1))
    for attempt in (sim.step, sim.run, lambda: sim.save("bad.h5")):
        with pytest.raises(StateError, match="density is -1"):
            attempt()
    assert [path.name for path in folder.rglob("*.h5")] == ["0.h5"]
    sim["density"] = 2
    assert sim.run()


@pytest.mark.filterwarnings("ignore:.*has changed")
def test_a_saved_state_restarts_with_the_same_bits(backend, folder):
    sim = small(backend)
    sim.step(3)
    sim.save(folder / "saved/0.h5")
    snapshot = ocotillo.load("saved/0.h5")
    assert (snapshot.time, snapshot.dims) == (sim.time, CELLS)
    assert np.array_equal(snapshot["temperature"], sim.gather("temperature"))

    restarted = small(backend, None, init="Read_Grid", indir="saved")
    sim.step(2)
    restarted.step(2)
    assert bits(restarted) == bits(sim)
    for path, message in [("saved/0.h5", "exists"), ("saved", "folder"), ("new/", "folder")]:
        with pytest.raises(InputError, match=message):
            sim.save(path)
    assert ocotillo.load("saved/0.h5").time == snapshot.time
    sim.save("saved/0.h5", overwrite=True)
    assert ocotillo.load("saved/0.h5").time == sim.time


STOPPER = """
#include <ocotillo/problem.h>
static void each_step(const oco_setup *setup, double t, double dt, const double *measures, double *memo) {
  if (++memo[0] == 3) oco_stop(setup, "three will do");
}
static void derive(const oco_setup *setup, oco_point at, const oco_gas *gas, double *fields) {
  fields[0] = 2 * gas->rho;
}
OCO_PROBLEM = {.each_step = each_step, .fields = {"twice"}, .derive = derive};
"""


def test_a_hook_ends_the_steps_and_the_run(backend, folder):
    if MPI.COMM_WORLD.rank == 0:
        (folder / "stopper.c").write_text(STOPPER)
    MPI.COMM_WORLD.barrier()
    stepped, run = (small(backend, problem="stopper.c", **RUN) for _ in range(2))
    assert stepped.stop_reason is None
    stepped.step(10)
    assert (stepped.steps, stepped.stop_reason) == (3, "three will do")
    assert np.array_equal(stepped.gather("twice"), 2 * stepped.gather("density"))
    with pytest.raises(InputError, match="three will do"):
        stepped.step()
    assert run.run(progress=False)
    assert bits(run) == bits(stepped)
    assert ocotillo.load("out/1/1.h5").time == run.time


def test_a_universe_takes_a_list_of_redshifts_and_no_time_beyond_its_horizon(backend):
    universe = {"H0": 70, "Omega_M": 0.3, "Omega_L": 0.7, "Init_redshift": 9, "output_redshifts": [3, 1.5]}
    with small(backend, **universe) as sim:
        assert sim.configuration["output_redshifts"] == '"3.0 1.5"'
        with pytest.raises(InputError, match="does not expand until"):
            sim.advance(100 * sim.time)


def test_a_last_step_whose_hook_has_failed_is_never_taken_for_done(folder):
    if MPI.COMM_WORLD.rank == 0:
        (folder / "bad.c").write_text("""#include <ocotillo/problem.h>
            static void form(const oco_setup *setup, oco_point at, const oco_gas *gas, double density,
                             oco_particle *star, oco_nearby *nearby) { star->mass = -1; }
            OCO_PROBLEM = {.form = form};""")
    MPI.COMM_WORLD.barrier()
    with small("cpu", problem="bad.c", tout=1e-4, outstep=1, outdir="out") as sim:
        for go_on in (sim.run, sim.run, lambda: sim.advance(1e-4)):
            with pytest.raises(StateError, match="the form hook"):
                go_on()
