// An I2C controller in software, for one sensor that does not stretch the clock.
//
// Unlike Arduino's Wire library it never waits for a line to change, so no fault on the bus can hang
// the board. It runs at about 10 kHz, to allow for a cable. It only ever pulls a line low: the
// sensor's module must have the pull-up resistors, and so decides the bus's voltage.
#pragma once

#include <Arduino.h>

// Ends a transfer that a reset or noise left unfinished. False if a line is still low afterwards.
bool i2cClearBus();

// Both return false if the sensor does not acknowledge.
bool i2cWrite(uint8_t address, const uint8_t *bytes, uint8_t count);
bool i2cRead(uint8_t address, uint8_t *bytes, uint8_t count);
