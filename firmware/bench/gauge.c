// A simulated rain gauge. Its open switch reads high only if the firmware turns on the pin's pull-up.
#include "avr_extint.h"
#include "bench.h"

enum { SWITCH = 2 };

bool gauge_closed;

void gauge_update(void) {
  avr_extint_set_strict_lvl_trig(avr, 0, false);  // D2 is also INT0, which simavr would poll every cycle while low
  set_input('D', SWITCH, !gauge_closed && pin_pulls_up('D', SWITCH));
}
