from itertools import count

import serial

from dewline.demo.simulation import SimulatedPort


def test_a_reader_gets_every_line_from_the_first_and_may_come_back():
    numbers = count()
    with SimulatedPort(lambda: b"%d\r\n" % next(numbers), interval=0.01) as port:
        with serial.Serial(port.path, timeout=30) as reader:
            assert [reader.readline() for _ in range(3)] == [b"0\r\n", b"1\r\n", b"2\r\n"]
        with serial.Serial(port.path, timeout=30) as reader:
            assert int(reader.readline()) > 2


def test_the_first_line_does_not_wait_for_the_interval():
    with SimulatedPort(lambda: b"hello\n", interval=3600) as port, serial.Serial(port.path, timeout=30) as reader:
        assert reader.readline() == b"hello\n"
