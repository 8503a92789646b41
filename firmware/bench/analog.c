#include "avr_adc.h"
#include "bench.h"

enum { SOIL_POWER = 7 };

struct analog_input soil = {.length = 1}, light = {.length = 1};
bool soil_switched;

static void convert(avr_irq_t *irq, uint32_t value, void *unused) {
  (void)irq, (void)unused;
  static int last_pin = -1, turn;
  const union {
    uint32_t value;
    avr_adc_mux_t mux;
  } request = {value};
  const int pin = request.mux.src;
  turn = pin == last_pin ? turn + 1 : 0;
  last_pin = pin;

  const struct analog_input *channel = pin == 0 ? &soil : &light;
  int counts = channel->counts[turn < channel->length ? turn : channel->length - 1];
  if (channel == &soil && soil_switched && !pin_drives('D', SOIL_POWER, 1)) counts = 0;
  const int millivolts = (counts * avr->avcc + 1022) / 1023;
  avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0 + pin), millivolts);
}

void analog_attach(void) {
  avr->vcc = avr->avcc = avr->aref = 5000;
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER), convert, NULL);
}
