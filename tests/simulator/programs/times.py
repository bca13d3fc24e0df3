"""The calendar has eight fields and keeps step with `time`. Ticks wrap, and take no floats."""

import time

year, month, day, hour, minute, second, weekday, day_of_year = time.localtime()[:8]
leap_day = time.mktime((2024, 2, 29, 12, 30, 15, 0, 0))
print(time.localtime(leap_day)[:8], time.localtime(leap_day + 86400)[:8])
print(time.mktime((2023, 14, 29, 12, 30, 15, 0, 0)) == leap_day)
print(abs(time.mktime(time.localtime()) - time.time()) <= 1)
print(time.ticks_diff(time.ticks_add(0, -5), 0))
for call in (lambda: time.sleep_ms(1.5), lambda: time.ticks_add(0, 1.5)):
    try:
        call()
    except TypeError:
        print("no floats")
