"""The ways in which programs start, join and stop their tasks."""

import asyncio


async def after(duration_ms, result):
    await asyncio.sleep_ms(duration_ms)
    return result


async def guard(event):
    try:
        await event.wait()
        print("woken")
        await asyncio.sleep(60)
    finally:
        print("tidied")


async def main():
    event = asyncio.Event()
    task = asyncio.create_task(guard(event))
    event.set()
    try:
        await asyncio.wait_for_ms(after(60_000, None), 5)
    except asyncio.TimeoutError:  # noqa: UP041
        print("too slow")
    task.cancel()
    await asyncio.sleep(0)


print(asyncio.run(asyncio.gather(after(6, "a"), after(2, "b"))))
asyncio.run(main())
asyncio.get_event_loop().close()
loop = asyncio.new_event_loop()
print(loop.run_until_complete(loop.create_task(after(1, "again"))))
