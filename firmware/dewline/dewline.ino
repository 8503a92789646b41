// A Dewline station: reads its sensors, and sends their values as one line every few seconds.
// For an Uno or a Nano; it needs no library. Pins and options are in settings.h.

#include "air.h"
#include "analog.h"
#include "board.h"
#include "frame.h"
#include "rain.h"
#include "settings.h"

constexpr uint32_t INTERVAL_MS = INTERVAL * 1000UL;

Frame frame;
uint32_t intervalStart;

void setup() {
  startWatchdog();
  startSerial();
  if (RAIN) startRainGauge();
  pinMode(LED_PIN, OUTPUT);
  startAirSensor();
  // Counted after the sensor's warm-up, so that a failing supply that resets the board many times
  // a second does not wear out the EEPROM.
  frame.boot = countBoot();
  intervalStart = millis();
}

void loop() {
  frame.air = readAir();
  digitalWrite(LED_PIN, HIGH);
  frame.soil = readSoil();
  frame.light = readLight();
  if (LEAF) frame.leaf = readLeaf();
  if (RAIN) frame.tips = readTips();
  send(frame);
  frame.seq++;
  digitalWrite(LED_PIN, frame.air.fault != AirFault::None);  // stays lit while the air sensor fails

  restartAirSensorIfFailing();
  sleepUntilElapsed(intervalStart, INTERVAL_MS);
  intervalStart += INTERVAL_MS;
}
