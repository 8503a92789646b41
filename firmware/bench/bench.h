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

// What the firmware does with a pin of port 'B', 'C' or 'D'.
bool pin_drives(char port, int bit, bool level);
bool pin_pulls_up(char port, int bit);

// Sets the level that the firmware reads on a pin.
void set_input(char port, int bit, bool level);

// A DHT on D3, fed from 5 V or from D4.
struct dht {
  bool switched;
  bool locked;    // silent until it loses power
  bool shorted;   // the data line is held at ground
  bool delayed;   // it replies with the measurement that it took at the previous request
  int bits;       // how many it sends before it stops: 40, or 0 when unplugged
  int start_us;   // the shortest request that it answers
  int answer_us, low_us, zero_us, one_us;
  uint8_t bytes[5];
};
extern struct dht dht;
void dht_update(void);  // call it when a pin or one of the fields above has changed

// An SHT3x or SHT4x on A4 (SDA) and A5 (SCL), fed from 5 V or from D4.
struct sht {
  int family;     // 3 or 4, or 0 when unplugged
  int address;
  bool switched;
  bool locked;    // it holds SDA low until it loses power
  bool sda_shorted, scl_shorted;
  uint8_t bytes[6];
};
extern struct sht sht;
void sht_update(void);  // call it when a pin or one of the fields above has changed

// A rain gauge's switch between D2 and ground.
extern bool gauge_closed;
void gauge_update(void);

// The soil probe on A0, fed from 5 V or from D7, the light sensor on A1, and the leaf grid on A2, fed from D8.
// Conversions take `counts` in turn, from the first whenever the channel changes, and then repeat the last.
struct analog_input {
  int counts[16];
  int length;
};
extern struct analog_input soil, light, leaf;
extern bool soil_switched;
void analog_attach(void);
