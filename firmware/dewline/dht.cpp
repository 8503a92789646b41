#include "dht.h"

#include "board.h"
#include "settings.h"

namespace {

// A DHT replies with the measurement that it took after the previous request, so a reading is one
// interval old. When the interval is too long for that to be harmless, it is read twice.
constexpr bool READ_TWICE = INTERVAL > 10;
constexpr uint16_t BETWEEN_READS_MS = 2100;  // the sensor needs at least 2 s

// Limits in iterations of the loop in pulseLength(), each a little under a microsecond.
constexpr uint16_t PULSE_LIMIT = 1000;
constexpr uint16_t ANSWER_LIMIT = 30000;  // the datasheet says 40 us, but some DHT11s take 10 ms

// How long the line stays at `level`, or 0 if it is still there at the limit.
// digitalRead() is too slow to tell 27 us from 50 us with a safe margin.
__attribute__((noinline)) uint16_t pulseLength(uint8_t level, uint16_t limit = PULSE_LIMIT) {
  const volatile uint8_t *const port = portInputRegister(digitalPinToPort(DHT_PIN));
  const uint8_t mask = digitalPinToBitMask(DHT_PIN);
  const uint8_t wanted = level ? mask : 0;
  for (uint16_t iterations = 1; iterations < limit; iterations++) {
    if ((*port & mask) != wanted) return iterations;
  }
  return 0;
}

void sendRequest() {
  digitalWrite(DHT_PIN, LOW);
  pinMode(DHT_PIN, OUTPUT);
  if (DHT == 11) {
    delay(20);  // at least 18 ms
  } else {
    delayMicroseconds(1200);  // at least 1 ms
  }
  pinMode(DHT_PIN, INPUT_PULLUP);
}

// Each bit is 50 us low, then 27 us high for a zero or 70 us for a one. Comparing the two halves
// needs no clock. Interrupts stay on so that millis() and the rain gauge keep counting. Each of
// their handlers takes 6 us at most, which fits in the margin, and they never run back to back.
bool receive(uint8_t (&bytes)[5]) {
  const bool answered = pulseLength(LOW) && pulseLength(HIGH, ANSWER_LIMIT) && pulseLength(LOW) && pulseLength(HIGH);
  if (!answered) return false;
  for (uint8_t bit = 0; bit < 40; bit++) {
    const uint16_t low = pulseLength(LOW);
    const uint16_t high = pulseLength(HIGH);
    if (!low || !high) return false;
    bytes[bit / 8] = bytes[bit / 8] << 1 | (high > low);
  }
  return true;
}

// Whole numbers and tenths, with the temperature's sign in bit 7 of its tenths.
Air decodeDht11(const uint8_t (&bytes)[5]) {
  const uint8_t tenths = bytes[3] & 0x7F;
  // A DHT22 read as a DHT11 passes the checksum, but always has a first byte under 4.
  if (bytes[0] < 4 || bytes[1] > 9 || tenths > 9) return failedRead(AirFault::Range);
  const int16_t magnitude = bytes[2] * 10 + tenths;
  return {AirFault::None, int16_t(bytes[3] & 0x80 ? -magnitude : magnitude), int16_t(bytes[0] * 10 + bytes[1])};
}

// Tenths in 16 bits. Below zero, some sensors set the top bit and others send two's complement.
// Bit 14 tells which: no real magnitude is large enough to set it.
Air decodeDht22(const uint8_t (&bytes)[5]) {
  const uint16_t raw = word(bytes[2], bytes[3]);
  const bool signAndMagnitude = (raw & 0xC000) == 0x8000;
  return {AirFault::None, int16_t(signAndMagnitude ? -(raw & 0x7FFF) : raw), int16_t(word(bytes[0], bytes[1]))};
}

Air readOnce() {
  uint8_t bytes[5] = {};
  sendRequest();
  if (!receive(bytes)) return failedRead(AirFault::Timeout);
  if (uint8_t(bytes[0] + bytes[1] + bytes[2] + bytes[3]) != bytes[4]) return failedRead(AirFault::Checksum);
  return DHT == 11 ? decodeDht11(bytes) : decodeDht22(bytes);
}

}  // namespace

Air readDht() {
  const Air first = readOnce();
  if (!READ_TWICE) return first;
  sleepFor(BETWEEN_READS_MS);
  // A sensor that missed the first request took no new measurement, so its next reply would be old.
  return first.fault == AirFault::Timeout ? first : readOnce();
}
