"""Futures among those of the standard library, and in asyncio."""

import asyncio
import concurrent.futures
import gc
import queue
import signal
import threading
import weakref
from concurrent.futures import FIRST_COMPLETED, FIRST_EXCEPTION, as_completed, wait

import pytest

import edgewise
from edgewise._results import Result
from support import endless, python, rows, until

MIDDLE = [[1, 0], [2, 1], [3, 0]]


def middle(client):
    return client.graph([(1, 2), (2, 3)]).betweenness()


def failing(client):
    edges = [(1, 2, 1 / 3), (2, 3, 1e-30), (3, 1, 5), (3, 4, 1)]
    return client.graph(edges, weighted=True).largest_component().betweenness().submit()


@pytest.fixture
def own_threads():
    """Lists those that were started since, to watch jobs or to call back."""
    earlier, kinds = set(threading.enumerate()), ("edgewise-watcher", "edgewise-callback")
    return lambda: [one.name for one in set(threading.enumerate()) - earlier if one.name in kinds]


@pytest.fixture
def idle(processes):
    """A client whose jobs stay queued, until the test starts a worker."""
    processes.started = processes.coordinator()
    return processes.client()


def test_wait_returns_when_it_is_asked_to(client, idle):
    def done(*futures, **options):
        return wait(futures, **options).done

    queued, good, bad = middle(idle).submit(), middle(client).submit(), failing(client)
    plain = concurrent.futures.Future()
    assert done(queued, plain, good, return_when=FIRST_COMPLETED) == {good}
    assert done(queued, plain, good, bad, return_when=FIRST_EXCEPTION) == {good, bad}
    assert done(queued, plain, good, timeout=0.01) == {good}
    threading.Timer(0, lambda: (plain.set_result(1), queued.cancel())).start()
    assert done(queued, plain, good, bad) == {queued, plain, good, bad}
    assert rows(good.result()) == MIDDLE
    assert isinstance(bad.exception(), edgewise.InvalidArgumentError)


def test_polling_without_waiting_sees_the_end(client):
    future = middle(client).submit()
    until(lambda: wait([future], timeout=0).done)


def test_as_completed_gives_each_as_it_ends(client, idle, processes):
    late, early = middle(idle).submit(), middle(client).submit()
    with pytest.raises(TimeoutError):
        list(as_completed([late], timeout=0.01))
    ended = as_completed([late, early])
    assert next(ended) is early
    processes.worker("late")
    assert list(ended) == [late]


def test_a_job_that_another_client_cancels_ends_the_wait_and_can_be_retried(idle, processes):
    future, calls = middle(idle).submit(), queue.SimpleQueue()
    future.add_done_callback(calls.put)
    processes.client().future(future.id).cancel()
    assert wait([future]).done == {calls.get()}
    assert future.cancelled()
    with pytest.raises(concurrent.futures.CancelledError):
        future.result()

    future.retry()
    assert not future.done()
    assert not wait([future], timeout=0.01).done
    processes.worker("late")
    assert rows(next(as_completed([future])).result()) == MIDDLE
    assert calls.empty()


def test_a_retry_is_not_counted_twice_by_a_wait_that_is_under_way(idle):
    first, second, third = (middle(idle).submit() for _ in range(3))
    first.cancel()
    ended = as_completed([first, second, third])
    assert next(ended) is first
    second.cancel()
    second.retry()
    second.cancel()
    third.cancel()
    assert list(ended) == [second, third]


def test_a_coordinator_that_stays_away_ends_the_wait(processes, tmp_path):
    coordinator = processes.coordinator(state := f"--state-dir={tmp_path / 'state'}")
    future = middle(processes.client(reconnect_timeout=0.3)).submit()
    coordinator.kill()
    coordinator.wait()
    assert wait([future], return_when=FIRST_EXCEPTION).done == {future}
    assert (future.done(), future.cancelled()) == (True, False)
    with pytest.raises(edgewise.UnavailableError):
        future.result()

    processes.coordinator(state)
    processes.worker("late")
    future.retry()
    assert rows(future.result()) == MIDDLE


def test_closing_the_client_ends_the_wait_even_if_the_coordinator_is_frozen(idle, processes):
    idle.graph([(1, 2)], "pair")
    before, after = (idle.stored_graph("pair").degree().submit() for _ in range(2))
    processes.started.send_signal(signal.SIGSTOP)
    calls = queue.SimpleQueue()
    before.add_done_callback(calls.put)
    idle.close()
    assert calls.get() is before
    assert wait([before, after]).done == {before, after}
    assert all("closed" in str(future.exception()) for future in (before, after))


def test_closing_a_local_cluster_ends_the_wait():
    with edgewise.LocalCluster(threads=1, device="cpu", no_state=True) as cluster:
        future = endless(cluster.get_client()).submit()
        ended = as_completed([future])
        threading.Timer(0, cluster.close).start()
        assert isinstance(next(ended).exception(), edgewise.Error)


def test_a_job_that_is_forgotten_fails_only_its_own_future(idle):
    gone, other = middle(idle).submit(), middle(idle).submit()
    (twin := idle.future(gone.id)).cancel()
    twin.forget()
    assert wait([gone, other], return_when=FIRST_COMPLETED).done == {gone}
    assert isinstance(gone.exception(), edgewise.NotFoundError)


def test_many_futures_share_a_thread_that_runs_only_while_somebody_waits(
    processes, monkeypatch, own_threads
):
    monkeypatch.setattr(Result, "_read", None)
    processes.coordinator("--no-state")
    table = middle(processes.client())
    futures = [table.submit() for _ in range(200)]
    assert not own_threads()
    assert not wait(futures, timeout=0.01).done
    until(lambda: not own_threads())

    calls = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(calls.put)
    assert own_threads() == ["edgewise-watcher"]
    processes.worker("late")
    assert set(as_completed(futures)) == {calls.get() for _ in futures} == set(futures)
    until(lambda: not own_threads())


def test_a_callback_may_fail_or_wait_for_another_future(client, caplog):
    first, second, seen = middle(client).submit(), middle(client).submit(), queue.SimpleQueue()
    first.add_done_callback(lambda _: 1 / 0)
    first.add_done_callback(lambda _: seen.put((wait([second]).done, threading.current_thread())))
    done, thread = seen.get()
    assert done == {second}
    assert thread is not threading.current_thread()
    until(lambda: "ZeroDivisionError" in caplog.text)


def test_a_future_goes_without_a_collection(client):
    gc.disable()
    try:
        future = failing(client)
        with pytest.raises(edgewise.Error):
            future.result()
        alive = weakref.ref(future)
        del future
        assert alive() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    "wrap", [lambda future: future, asyncio.wrap_future], ids=["bare", "wrapped"]
)
def test_futures_are_awaited_and_read_off_the_loop(client, monkeypatch, wrap):
    readers, read = set(), Result._read
    monkeypatch.setattr(
        Result, "_read", lambda *given: readers.add(threading.current_thread()) or read(*given)
    )

    async def main():
        assert rows(await wrap(middle(client).submit())) == MIDDLE
        gone = middle(client).submit()
        gone.exception()
        gone.forget()
        futures = map(wrap, (middle(client).submit(), failing(client), gone))
        good, bad, lost = await asyncio.gather(*futures, return_exceptions=True)
        assert rows(good) == MIDDLE
        assert isinstance(bad, edgewise.InvalidArgumentError)
        assert isinstance(lost, edgewise.NotFoundError)

    asyncio.run(main())
    assert readers
    assert threading.current_thread() not in readers


def test_a_timeout_leaves_the_job_unless_asyncio_wraps_it(idle, processes, own_threads):
    bare, wrapped = middle(idle).submit(), middle(idle).submit()

    async def main():
        for awaitable in (bare, asyncio.wrap_future(wrapped)):
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(awaitable, 0.01)

    processes.started.send_signal(signal.SIGSTOP)  # Any call on the loop would now hang it.
    asyncio.run(main())
    processes.started.send_signal(signal.SIGCONT)
    until(wrapped.cancelled)
    assert bare.status == "queued"
    until(lambda: not own_threads())


def test_awaiting_a_cancelled_job_raises_and_leaves_the_task_alone(idle):
    async def main():
        future = middle(idle).submit()
        asyncio.get_running_loop().call_soon(future.cancel)
        with pytest.raises(edgewise.CancelledError):
            await future
        with pytest.raises(asyncio.CancelledError):
            await asyncio.wrap_future(future)

    asyncio.run(main())


def test_python_exits_quietly_while_futures_are_waited_for(idle, processes):
    code = """
import concurrent.futures, sys, threading, edgewise
sys.stderr = sys.stdout
graph = edgewise.Client(address_file=sys.argv[1]).graph([(1, 2)])
first, second = graph.degree().submit(), graph.degree().submit()
first.add_done_callback(print)
threading.Thread(target=concurrent.futures.wait, args=[[second]], daemon=True).start()
"""
    with python(code, processes.address_file) as process:
        assert (process.communicate()[0], process.returncode) == ("", 0)
