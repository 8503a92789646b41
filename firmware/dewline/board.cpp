#include "board.h"

#include <avr/eeprom.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

#include "settings.h"

// A watchdog reset leaves the watchdog running at its shortest period, 16 ms, and it cannot be
// stopped while its reset flag is set. The .init3 section runs before constructors and setup().
__attribute__((naked, used, section(".init3"))) static void stopWatchdog() {
  MCUSR = 0;
  wdt_disable();
}

void startWatchdog() {
  if (WATCHDOG) wdt_enable(WDTO_4S);
}

uint16_t countBoot() {
  constexpr uint16_t ERASED = 0xFFFF;
  uint16_t *const address = 0;
  const uint16_t last = eeprom_read_word(address);
  const uint16_t boot = last == ERASED ? 1 : last + 1;
  eeprom_update_word(address, boot);
  return boot;
}

void sleepUntilElapsed(uint32_t since, uint32_t duration) {
  set_sleep_mode(SLEEP_MODE_IDLE);  // timer 0 keeps running, and wakes us every millisecond
  // An unsigned difference stays right when millis() wraps, after 49.7 days.
  while (millis() - since < duration) {
    wdt_reset();
    sleep_mode();
  }
}
