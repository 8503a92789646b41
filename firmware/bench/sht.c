// A simulated SHT3x or SHT4x module, which follows the I2C lines edge by edge.
//
// Like the real sensors, it acknowledges nothing while it measures, and gives each measurement once.
// The module's pull-up resistors hold both lines high while it has power.
#include "bench.h"

enum { SDA = 4, SCL = 5, POWER = 4 };  // A4 and A5 are on port C, and D4 is on port D
enum { ACKNOWLEDGE_BIT = 8 };

struct sht sht;

static enum { IDLE, ADDRESS, COMMAND, REPLY } state;
static bool powered, pulling_sda, has_measurement;
static bool sda, scl;
static int bit;  // of the current byte: 0 to 7, then ACKNOWLEDGE_BIT
static int byte_count, command;
static uint8_t received;
static double busy_until;

static void measure(double duration) {
  has_measurement = true;
  busy_until = seconds() + duration;
}

// Both of these return whether the sensor acknowledges the byte.
static bool accept_address(void) {
  const bool reading = received & 1;
  if (received >> 1 != sht.address || seconds() < busy_until || (reading && !has_measurement)) return false;
  state = reading ? REPLY : COMMAND;
  has_measurement = false;
  byte_count = command = 0;
  if (reading) trace("sht_reply", 1);
  return true;
}

static bool accept_command_byte(void) {
  command = command << 8 | received;
  if (++byte_count < (sht.family == 3 ? 2 : 1)) return true;
  if (sht.family == 3 && command == 0x2400) {
    measure(0.0155);
  } else if (sht.family == 4 && command == 0xFD) {
    measure(0.0083);
  } else if (sht.family == 4 && command == 0x24) {
    measure(0.11);  // the first byte of an SHT3x's command makes an SHT4x heat for 0.1 s, then measure
  } else {
    return false;
  }
  return true;
}

static void on_clock_rise(void) {
  if (bit < ACKNOWLEDGE_BIT) received = received << 1 | sda;
  if (bit == ACKNOWLEDGE_BIT && state == REPLY && sda) state = IDLE;  // the board wants no more bytes
  bit = (bit + 1) % (ACKNOWLEDGE_BIT + 1);
}

// The sensor changes SDA only here, while the clock is low.
static void on_clock_fall(void) {
  pulling_sda = false;
  if (state == REPLY) {
    if (bit == ACKNOWLEDGE_BIT) {
      byte_count++;
    } else if (byte_count < (int)sizeof sht.bytes) {
      pulling_sda = !(sht.bytes[byte_count] & 0x80 >> bit);
    }
  } else if (state != IDLE && bit == ACKNOWLEDGE_BIT) {
    pulling_sda = state == ADDRESS ? accept_address() : accept_command_byte();
    if (!pulling_sda) state = IDLE;
  }
}

static bool sda_level(void) {
  return powered && !pin_drives('C', SDA, 0) && !sht.sda_shorted && !(sht.family && (pulling_sda || sht.locked));
}

static void update_power(void) {
  const bool supplied = !sht.switched || pin_drives('D', POWER, 1);
  if (powered && !supplied) {
    state = IDLE;
    sht.locked = pulling_sda = has_measurement = false;
  }
  powered = supplied;
}

void sht_update(void) {
  update_power();
  // A pin that is driven or pulled up puts 5 V on the bus, which is too much for an SHT4x.
  for (int pin = SDA; pin <= SCL; pin++) {
    if (pin_drives('C', pin, 1) || pin_pulls_up('C', pin)) trace("i2c_5_volts", 1);
  }

  const bool sda_before = sda, scl_before = scl;
  sda = sda_level();
  scl = powered && !pin_drives('C', SCL, 0) && !sht.scl_shorted;
  if (scl && !scl_before) {
    on_clock_rise();
  } else if (!scl && scl_before) {
    on_clock_fall();
  } else if (scl && sda != sda_before) {  // with the clock high, a fall is a start and a rise is a stop
    state = !sda && sht.family ? ADDRESS : IDLE;
    bit = 0;
  }
  sda = sda_level();
  set_input('C', SDA, sda);
  set_input('C', SCL, scl);
}
