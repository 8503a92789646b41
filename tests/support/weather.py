"""Made-up weather with foggy nights, as frames and as files."""

import math
from binascii import crc_hqx

from dewline import times
from dewline.times import DAY, HOUR


def foggy(time, error=0, top=100):
    """(temperature, humidity). The air rests at `top` from 22:00 to 06:00, and 6 points under it an hour each side."""
    hour = time % DAY // HOUR
    humidity = top if hour >= 22 or hour < 6 else top - 6 if hour in (21, 6) else top - 22 if hour in (20, 7) else 60
    return round(20 + 4 * math.cos(2 * math.pi * (time % DAY - 14 * HOUR) / DAY), 1), humidity + error


def frame(temperature, humidity, boot=1, soil=500, **more):
    keys = "".join(f",{key}={value}" for key, value in more.items())
    body = f"DEW,v=1,boot={boot},seq=0,t={temperature},rh={humidity},soil={soil},light=20{keys}".encode()
    return b"$%s*%04X" % (body, crc_hqx(body, 0xFFFF))


def stream(farm, moments, line, name="first"):
    """Send `line(time)` at each moment as one bridge would, and let the jobs run."""
    farm.send(farm.lines([(time, line(time)) for time in moments], stream=name), stream=name)
    farm.hub.run_pending_jobs()


def table(path, moments, values, header="temperature,humidity"):
    rows = (",".join(map(str, (times.iso(time), *values(time)))) for time in moments)
    path.write_text("\n".join([f"time,{header}", *rows, ""]), encoding="utf-8")
    return path
