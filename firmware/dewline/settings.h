// Change these here, or on the command line: make DHT=22 RAIN=1 INTERVAL=30
#pragma once

#include <Arduino.h>

// The sensor on D3: 11 for a DHT11, 22 for a DHT22 or AM2302.
#ifndef DHT
#define DHT 11
#endif

// A Sensirion sensor on A4 and A5 in place of the DHT, by its number: 30, 31, 35, 40, 41 or 45.
// 0 keeps the DHT.
#ifndef SHT
#define SHT 0
#endif

// Set to 1 for a tipping-bucket rain gauge on D2.
#ifndef RAIN
#define RAIN 0
#endif

// Set to 1 for a leaf wetness grid on A2, powered from D8.
#ifndef LEAF
#define LEAF 0
#endif

// Seconds from one frame to the next.
#ifndef INTERVAL
#define INTERVAL 10
#endif

// Set to 0 for a board with the old bootloader, which never starts again after a watchdog reset.
#ifndef WATCHDOG
#define WATCHDOG 1
#endif

constexpr uint8_t RAIN_PIN = 2;  // must be one of D2 to D7: rain.cpp reads port D directly
constexpr uint8_t DHT_PIN = 3;
constexpr uint8_t SOIL_PIN = A0;
constexpr uint8_t LIGHT_PIN = A1;
constexpr uint8_t LEAF_PIN = A2;
constexpr uint8_t SDA_PIN = A4;
constexpr uint8_t SCL_PIN = A5;
constexpr uint8_t LEAF_POWER_PIN = 8;
constexpr uint8_t LED_PIN = 13;

// These two are always driven. Leave them unconnected to run the sensors from 5 V.
constexpr uint8_t AIR_POWER_PIN = 4;
constexpr uint8_t SOIL_POWER_PIN = 7;

static_assert(DHT == 11 || DHT == 22, "DHT must be 11 or 22");
static_assert(SHT == 0 || SHT == 30 || SHT == 31 || SHT == 35 || SHT == 40 || SHT == 41 || SHT == 45,
              "SHT must be 30, 31, 35, 40, 41 or 45, or 0 for a DHT");
static_assert(RAIN == 0 || RAIN == 1, "RAIN must be 0 or 1");
static_assert(LEAF == 0 || LEAF == 1, "LEAF must be 0 or 1");
// Restarting the air sensor takes four seconds, and must fit between two frames.
static_assert(INTERVAL >= 5 && INTERVAL <= 600, "INTERVAL must be from 5 to 600 seconds");
static_assert(WATCHDOG == 0 || WATCHDOG == 1, "WATCHDOG must be 0 or 1");
