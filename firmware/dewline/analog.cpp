#include "analog.h"

#include "board.h"
#include "settings.h"

namespace {

constexpr uint8_t SAMPLES = 9;
constexpr uint8_t SOIL_SETTLE_MS = 50;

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

}  // namespace

// Current through wet soil corrodes the probe, so it flows only while we sample.
uint16_t readSoil() {
  pinMode(SOIL_POWER_PIN, OUTPUT);
  digitalWrite(SOIL_POWER_PIN, HIGH);
  sleepFor(SOIL_SETTLE_MS);
  const uint16_t counts = readMedian(SOIL_PIN);
  digitalWrite(SOIL_POWER_PIN, LOW);
  return counts;
}

uint16_t readLight() { return readMedian(LIGHT_PIN); }
