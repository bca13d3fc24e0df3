"""What a first game might call. Each line works in both, or fails in both."""

# ruff: noqa: F401

import array
import asyncio
import collections
import heapq
import io
import json
import re
import sys

queue = collections.deque((1, 2, 3), 3)
numbers = array.array("H", (1, 2))
for source in """
    queue.append(4), queue.popleft(), queue[-1], len(queue), 3 in queue, list(queue)
    queue.clear()
    queue.rotate(1)
    queue.maxlen
    collections.deque()
    collections.deque([1])
    collections.deque((), maxlen=2)
    collections.defaultdict
    collections.Counter
    collections.namedtuple("Point", "x y")(1, 2).y
    collections.namedtuple("Point", "x y", defaults=[0])
    list(collections.OrderedDict([(2, 1), (1, 2)]))
    collections.OrderedDict().move_to_end
    numbers.append(3), list(numbers), len(bytes(numbers))
    numbers.tolist()
    numbers.pop()
    asyncio.Queue
    bool(asyncio.Event)
    heapq.nsmallest
    json.dumps([1, 2], separators=(",", ":")), json.load(io.StringIO("[1]"))
    json.dumps([1], indent=2)
    re.findall
    re.IGNORECASE
    re.match("a+", "aab").group(0)
    sys.setrecursionlimit
""".strip().split("\n"):
    try:
        print(source, eval(source.strip(), globals()))
    except (AttributeError, TypeError) as error:
        print(source, type(error).__name__)
