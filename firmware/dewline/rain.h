// A tipping-bucket rain gauge, whose switch joins RAIN_PIN to ground for a moment at each tip.
#pragma once

#include <Arduino.h>

// From here on, tips are counted in the background, whatever else the board is doing.
void startRainGauge();

// Tips since this boot.
uint32_t readTips();
