"""The order in which waiting calls are let in."""

import asyncio

from sequela.server.lanes import Lane


def test_the_oldest_goes_first_unless_a_call_overran_and_a_cancelled_one_loses_no_place():
    async def play():
        lane, order = Lane(1), []

        async def wait(name):
            await lane.enter()
            order.append(name)

        await lane.enter()
        tasks = {name: asyncio.create_task(wait(name)) for name in "abcde"}
        await asyncio.sleep(0)
        tasks["a"].cancel()
        for overran in (False, True):
            lane.leave(overran=overran)
            await asyncio.sleep(0)
        lane.leave()
        tasks["c"].cancel()  # after it was given the place
        await asyncio.gather(*tasks.values(), return_exceptions=True)
        lane.leave()
        return order, lane.try_enter(), lane.try_enter()

    assert asyncio.run(play()) == (["b", "e", "d"], True, False)
