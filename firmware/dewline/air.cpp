#include "air.h"

#include "board.h"
#include "dht.h"
#include "settings.h"
#include "sht.h"

namespace {

constexpr uint16_t WARM_UP_MS = 2000;
constexpr uint16_t POWER_OFF_MS = 2000;
constexpr uint8_t FAILURES_BEFORE_POWER_CUT = 3;

uint8_t failures = 0;

// A humidity of zero is refused too, because five zero bytes pass a DHT's checksum.
bool inRange(const Air &air) {
  return air.humidity > 0 && air.humidity <= 1000 && air.temperature >= -400 && air.temperature <= 800;
}

}  // namespace

void startAirSensor() {
  pinMode(AIR_POWER_PIN, OUTPUT);
  digitalWrite(AIR_POWER_PIN, HIGH);
  if (!SHT) pinMode(DHT_PIN, INPUT_PULLUP);
  sleepFor(WARM_UP_MS);
}

Air readAir() {
  Air air = SHT ? readSht() : readDht();
  if (air.fault == AirFault::None && !inRange(air)) air = failedRead(AirFault::Range);
  failures = air.fault == AirFault::None ? 0 : failures + 1;
  return air;
}

void restartAirSensorIfFailing() {
  if (failures < FAILURES_BEFORE_POWER_CUT) return;
  failures = 0;
  if (!SHT) pinMode(DHT_PIN, INPUT);  // or the pull-up would power the sensor through its data pin
  digitalWrite(AIR_POWER_PIN, LOW);
  sleepFor(POWER_OFF_MS);
  startAirSensor();
}
