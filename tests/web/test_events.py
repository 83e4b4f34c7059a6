"""The live feed carries the events that hooks get."""

import asyncio

import aiohttp


def test_a_page_gets_each_event_once_in_order_from_when_it_joins(board):
    board.do("position red=T1 blue=T4,T20; dice 3")

    async def listen():
        async with (
            aiohttp.ClientSession() as http,
            http.ws_connect(f"{board.url}/api/live") as feed,
        ):
            await feed.receive()
            board.do("pop; move T4 BH3; move T1 T4; wait 200")
            heard = []
            while len(heard) < 9:
                message = await feed.receive(30)
                if message.type == aiohttp.WSMsgType.TEXT and message.json()["type"] == "event":
                    heard.append(message.json())
            return heard

    heard = asyncio.run(listen())
    numbers = [event.pop("number") for event in heard]
    assert numbers == [*range(numbers[0], numbers[0] + 9)]
    assert [[*event.values()][1:] for event in heard] == [
        ["pressed"],
        ["popped", "red", 3, None, None, True],
        ["lifted", "T4"],
        ["placed", "BH3"],
        ["lifted", "T1"],
        ["placed", "T4"],
        ["moved", "red", "T1", "T4", ["T4"]],
        ["bumped", "blue", "T4", "red"],
        ["turn", "blue"],
    ]
    assert [*heard[-2]] == ["type", "event", "colour", "hole", "by"]
