// A simulated DHT that enforces its datasheet's limits. It ignores a request that is too short,
// within a second of power-on, or within two seconds of the previous one.
#include <string.h>

#include "avr_extint.h"
#include "bench.h"
#include "sim_time.h"

enum { DATA = 3, POWER = 4 };

struct dht dht = {.bits = 40, .start_us = 18000, .answer_us = 30, .low_us = 50, .zero_us = 27, .one_us = 70};

static bool powered, requesting, pulling_low;
static double ready_at, request_started_at, lost_power_at;
static int edge;
static uint8_t reply[5], last_measurement[5];

static void drive_line(void) {
  avr_extint_set_strict_lvl_trig(avr, 1, false);  // D3 is also INT1, which simavr would poll every cycle while low
  set_input('D', DATA, powered && !pulling_low && !dht.shorted);
}

// Edges 0 and 1 start the reply's opening 80 us low and 80 us high. Each bit then has two, and a last
// low pulse ends the reply.
static avr_cycle_count_t next_edge(avr_t *chip, avr_cycle_count_t when, void *unused) {
  (void)unused;
  const int bit = edge / 2 - 1;
  pulling_low = edge++ % 2 == 0;
  drive_line();
  if (bit < 0) return when + avr_usec_to_cycles(chip, 80);
  if (pulling_low) return when + avr_usec_to_cycles(chip, dht.low_us);
  if (bit == dht.bits) return 0;
  const bool one = reply[bit / 8] & (0x80 >> bit % 8);
  return when + avr_usec_to_cycles(chip, one ? dht.one_us : dht.zero_us);
}

static void update_power(void) {
  // The sensor draws so little current that a high data pin is enough to power it.
  const bool supplied =
      !dht.switched || pin_drives('D', POWER, 1) || pin_drives('D', DATA, 1) || pin_pulls_up('D', DATA);
  if (supplied == powered) return;
  powered = supplied;
  trace("dht_power", powered);
  if (!powered) {
    lost_power_at = seconds();
    return;
  }
  ready_at = seconds() + 1;
  if (seconds() - lost_power_at >= 1) dht.locked = false;
}

static void detect_request(void) {
  const bool low = pin_drives('D', DATA, 0);
  if (low == requesting) return;
  requesting = low;
  if (requesting) {
    request_started_at = seconds();
    return;
  }
  const bool long_enough = (seconds() - request_started_at) * 1e6 >= dht.start_us;
  if (!powered || dht.locked || !dht.bits || !long_enough || request_started_at < ready_at) return;
  ready_at = seconds() + 2;
  memcpy(reply, dht.delayed ? last_measurement : dht.bytes, sizeof reply);
  memcpy(last_measurement, dht.bytes, sizeof last_measurement);
  trace("dht_request", 1);
  edge = 0;
  avr_cycle_timer_register_usec(avr, dht.answer_us, next_edge, NULL);
}

void dht_update(void) {
  update_power();
  detect_request();
  drive_line();
}
