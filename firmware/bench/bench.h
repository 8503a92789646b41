#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sim_avr.h"

extern avr_t *avr;

// Simulated time since power-on. It runs on through resets.
double seconds(void);

// Writes "SECONDS WHAT VALUE" to standard error.
void trace(const char *what, int value);

bool pin_drives(char port, int bit, bool level);
bool pin_pulls_up(char port, int bit);

// A DHT on D3, fed from 5 V or from D4.
struct dht {
  bool switched;
  bool locked;    // silent until it loses power
  bool shorted;   // the data line is held at ground
  int bits;       // how many it sends before it stops: 40, or 0 when unplugged
  int start_us;   // the shortest request that it answers
  int answer_us, low_us, zero_us, one_us;
  uint8_t bytes[5];
};
extern struct dht dht;
void dht_update(void);  // call it when a pin or one of the fields above has changed

// The soil probe on A0, fed from 5 V or from D7, and the light sensor on A1.
// Conversions take `counts` in turn, from the first whenever the channel changes, and then repeat the last.
struct analog_input {
  int counts[16];
  int length;
};
extern struct analog_input soil, light;
extern bool soil_switched;
void analog_attach(void);
