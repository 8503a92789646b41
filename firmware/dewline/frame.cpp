#include "frame.h"

#include <util/crc16.h>

#include "settings.h"

namespace {

// Passes text to the serial port and keeps its CRC, so that no line buffer is needed.
struct CrcPrinter : Print {
  uint16_t crc = 0xFFFF;

  size_t write(uint8_t character) override {
    crc = _crc_xmodem_update(crc, character);
    return Serial.write(character);
  }

  void field(const __FlashStringHelper *label, uint32_t value) {
    print(label);
    print(value);
  }
};

void printAir(CrcPrinter &body, const Air &air) {
  const uint16_t magnitude = abs(air.temperature);
  body.field(air.temperature < 0 ? F(",t=-") : F(",t="), magnitude / 10);
  body.field(F("."), magnitude % 10);
  body.field(F(",rh="), air.humidity / 10);
  if (air.humidity % 10) body.field(F("."), air.humidity % 10);
}

void printFault(CrcPrinter &body, AirFault fault) {
  if (fault == AirFault::None) return;
  body.print(SHT ? F(",err=sht_") : F(",err=dht_"));
  if (fault == AirFault::Timeout) body.print(F("timeout"));
  if (fault == AirFault::Checksum) body.print(F("checksum"));
  if (fault == AirFault::Range) body.print(F("range"));
  if (fault == AirFault::Bus) body.print(F("bus"));
}

}  // namespace

void startSerial() {
  Serial.begin(9600);
  // The station takes no commands. With the receiver off, a program that probes the port for a
  // modem cannot even raise an interrupt in the middle of a DHT read.
  UCSR0B &= ~(_BV(RXEN0) | _BV(RXCIE0));
}

void send(const Frame &frame) {
  CrcPrinter body;
  Serial.write('$');
  body.field(F("DEW,v=1,boot="), frame.boot);
  body.field(F(",seq="), frame.seq);
  if (frame.air.fault == AirFault::None) {
    printAir(body, frame.air);
  } else {
    body.print(F(",t=,rh="));
  }
  body.field(F(",soil="), frame.soil);
  body.field(F(",light="), frame.light);
  if (RAIN) body.field(F(",tips="), frame.tips);
  if (LEAF) body.field(F(",leaf="), frame.leaf);
  printFault(body, frame.air.fault);
  Serial.write('*');
  for (int8_t shift = 12; shift >= 0; shift -= 4) Serial.print(body.crc >> shift & 0xF, HEX);
  Serial.println();
}
