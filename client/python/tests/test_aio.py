import asyncio
import threading

import pytest

from tests.harness import DEMO, break_after, free_address
from truthscore import AsyncClient, Error, Settings


def test_every_rpc_equals_the_blocking_clients(client, proxy, demo, round_):
    query, table = demo / "hasty.vcf.gz", (DEMO / "reads.csv").read_bytes()

    async def collect(events):
        return [event async for event in events]

    async def main():
        async with AsyncClient(Settings(server=proxy.address)) as aio:
            proxy.faults["ScoreVCF"] = [break_after(4)]
            batch = await asyncio.gather(
                *(collect(aio.score_vcf(query, **round_)) for _ in range(8))
            )
            assert batch == [list(client.score_vcf(query, **round_))] * 8
            assert proxy.calls.count("Upload") == 4

            *_, last = await collect(aio.score_annotations(table, rank="none"))
            assert last == list(client.score_annotations(table, rank="none"))[-1]
            assert await aio.resolve_round("r", "v2") == client.resolve_round("r")
            assert await aio.find_missing_files([await aio.upload(b"x"), "0" * 64]) == ["0" * 64]
            with pytest.raises(Error, match="NO_TAXONOMY"):
                await collect(aio.score_annotations(table))

    asyncio.run(main())


def test_cancelling_a_task_ends_its_rpc(proxy, demo, round_):
    started, ended = threading.Event(), threading.Event()

    def hang(context, _):
        context.add_callback(ended.set)
        started.set()
        ended.wait()
        return []

    async def main():
        async with AsyncClient(Settings(server=proxy.address)) as aio:
            task = asyncio.ensure_future(anext(aio.score_vcf(demo / "hasty.vcf.gz", **round_)))
            assert await asyncio.to_thread(started.wait, 60)
            task.cancel()
            assert await asyncio.to_thread(ended.wait, 60)

    proxy.faults["ScoreVCF"] = [hang]
    asyncio.run(main())


def test_cancelling_a_task_ends_its_retries():
    async def main():
        aio = AsyncClient(Settings(server=free_address(), retry_for=3600))
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(aio.resolve_round(), 0.2)

    asyncio.run(main())
    for thread in threading.enumerate():
        if thread.name.startswith("truthscore"):
            thread.join(60)
            assert not thread.is_alive()
