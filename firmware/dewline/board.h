// The watchdog, the boot counter and sleep.
#pragma once

#include <Arduino.h>

void startWatchdog();

// Adds one to the count in EEPROM and returns it. A new board's first boot is 1.
uint16_t countBoot();

// Sleeps until `duration` ms after the millis() value `since`. This is the only place that resets
// the watchdog's timer, so code that hangs anywhere else restarts the board.
void sleepUntilElapsed(uint32_t since, uint32_t duration);

inline void sleepFor(uint32_t duration) { sleepUntilElapsed(millis(), duration); }
