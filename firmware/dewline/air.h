// Temperature and humidity, from the DHT or the SHT that settings.h names.
#pragma once

#include <Arduino.h>

enum class AirFault : uint8_t { None, Timeout, Checksum, Range, Bus };

struct Air {
  AirFault fault;
  int16_t temperature;  // tenths of a degree Celsius
  int16_t humidity;     // tenths of a percent
};

inline Air failedRead(AirFault fault) { return {fault, 0, 0}; }

// Powers the sensor and waits until it can be read.
void startAirSensor();

// Takes under 0.1 s whatever the sensor does, or 2.2 s for a DHT that is read twice.
// Leave at least two seconds between calls.
Air readAir();

// Cuts the sensor's power for two seconds if it keeps failing: nothing else frees one that has locked up.
void restartAirSensorIfFailing();
