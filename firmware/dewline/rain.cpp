// A timer interrupt samples the switch about once a millisecond, also during sleep and sensor reads.
// An interrupt on the pin itself would fire at every bounce, often enough to garble a DHT's reply.
#include "rain.h"

#include <util/atomic.h>

#include "settings.h"

#if RAIN  // the linker would keep an interrupt handler even in a build with no gauge

static_assert(RAIN_PIN >= 2 && RAIN_PIN <= 7, "RAIN_PIN must be one of D2 to D7");

namespace {

// Samples in a row that it takes to accept a change. Closing is accepted quickly, because a tip is
// brief, but not on a spike from the cable. Opening is accepted slowly, so that bounces count once.
constexpr uint8_t SAMPLES_TO_CLOSE = 3;
constexpr uint8_t SAMPLES_TO_OPEN = 100;

volatile uint32_t tips = 0;
bool closed = true;  // so that a switch that is already closed at boot is not counted as a tip
uint8_t changedSamples = 0;

}  // namespace

ISR(TIMER0_COMPA_vect) {
  const bool closedNow = bit_is_clear(PIND, RAIN_PIN);
  if (closedNow == closed) {
    changedSamples = 0;
  } else if (++changedSamples == (closedNow ? SAMPLES_TO_CLOSE : SAMPLES_TO_OPEN)) {
    changedSamples = 0;
    closed = closedNow;
    if (closed) tips++;
  }
}

void startRainGauge() {
  pinMode(RAIN_PIN, INPUT_PULLUP);
  // Timer 0 already counts from 0 to 255 for millis(), which interrupts at the overflow. Ours comes
  // halfway, so that the two never delay a DHT read together.
  OCR0A = 128;
  TIMSK0 |= _BV(OCIE0A);
}

uint32_t readTips() {
  uint32_t count;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { count = tips; }  // the handler must not run between its four bytes
  return count;
}

#endif
