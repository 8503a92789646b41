"""Decodings and lines as the first release stored them."""

from dewline.formats import Decoding, decode_block

TABLE = """{"payload":"table","delimiter":";","preamble":1,"widths":[3,3],"units":"c","clock":"fields",%s
"columns":[[0,"data","time",null],[1,"estação","station",null],[2,"temp","temperature",null]]}"""


def temperatures(stored, *rows):
    lines = [b"data;esta\xe7\xe3o;temp", *(b"2025-03-14 10:0%d;%s" % each for each in enumerate(rows))]
    return [row[2] for row in decode_block(Decoding.from_json(stored), lines, 1, None, final=True).readings]


def test_lines_in_either_encoding_are_read_with_no_encoding_stored():
    assert temperatures(TABLE % "", b"a;\x961,5", "a;–2,5".encode(), b"a;64,4\xb0F", b"\x81;3") == [-1.5, -2.5, 18, 3]


def test_a_byte_that_is_no_character_does_not_cut_a_number_short():
    decoding = Decoding(payload="text", start=10**12)
    (row,) = decode_block(decoding, [b"Temp: 1\x81.5 Hum: 88 Soil: 4"], 1, None, final=True).readings
    assert row[2] is None


def test_a_station_chosen_by_its_former_id_keeps_its_rows():
    rows = (b"Talh\xe3o 3;18", b"Sede;19", "Talhão 3;20".encode())
    assert temperatures(TABLE % '"only":"talh-o-3",', *rows) == [18, 20]
