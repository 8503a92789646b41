#include "analog.h"

#include "board.h"
#include "settings.h"

namespace {

constexpr uint8_t SAMPLES = 9;
constexpr uint8_t SOIL_WARM_UP_MS = 50;
constexpr uint8_t LEAF_WARM_UP_MS = 10;

uint16_t readMedian(uint8_t pin) {
  analogRead(pin);  // the first conversion still holds charge from the pin that was read before
  uint16_t sorted[SAMPLES];
  for (uint8_t taken = 0; taken < SAMPLES; taken++) {
    sleepFor(2);  // spreads the samples over about one cycle of mains hum
    const uint16_t sample = analogRead(pin);
    uint8_t place = taken;
    for (; place > 0 && sorted[place - 1] > sample; place--) sorted[place] = sorted[place - 1];
    sorted[place] = sample;
  }
  return sorted[SAMPLES / 2];
}

// Current through water corrodes a sensor's tracks, so the sensor has power only while it is sampled.
uint16_t readPowered(uint8_t pin, uint8_t powerPin, uint8_t warmUpMs) {
  pinMode(powerPin, OUTPUT);
  digitalWrite(powerPin, HIGH);
  sleepFor(warmUpMs);
  const uint16_t counts = readMedian(pin);
  digitalWrite(powerPin, LOW);
  return counts;
}

}  // namespace

uint16_t readSoil() { return readPowered(SOIL_PIN, SOIL_POWER_PIN, SOIL_WARM_UP_MS); }

uint16_t readLight() { return readMedian(LIGHT_PIN); }

uint16_t readLeaf() { return readPowered(LEAF_PIN, LEAF_POWER_PIN, LEAF_WARM_UP_MS); }
