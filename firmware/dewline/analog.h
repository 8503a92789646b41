// The soil probe, the light sensor and the leaf wetness grid, as raw counts from 0 to 1023.
// The hub calibrates them.
#pragma once

#include <Arduino.h>

uint16_t readSoil();
uint16_t readLight();
uint16_t readLeaf();  // 1023 is dry, 0 is wet
