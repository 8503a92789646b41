// Temperature and humidity from a DHT11 or DHT22.
#pragma once

#include <Arduino.h>

enum class AirFault : uint8_t { None, Timeout, Checksum, Range };

struct Air {
  AirFault fault;
  int16_t temperature;  // tenths of a degree Celsius
  int16_t humidity;     // tenths of a percent
};

// Powers the sensor and waits until it can be read.
void startAirSensor();

// Takes under 0.1 s whatever the sensor does. Call it at most every two seconds.
Air readAir();

// Cuts the sensor's power for a moment if it keeps failing: nothing else frees a DHT that has locked up.
void restartAirSensorIfFailing();
