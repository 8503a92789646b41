#include "avr_adc.h"
#include "bench.h"

enum { SOIL_POWER = 7, LEAF_POWER = 0 };  // D7 is bit 7 of port D, and D8 is bit 0 of port B

struct analog_input soil = {.length = 1}, light = {.length = 1}, leaf = {.length = 1};
bool soil_switched;

static void convert(avr_irq_t *irq, uint32_t value, void *unused) {
  (void)irq, (void)unused;
  static int last_pin = -1, conversion;
  const union {
    uint32_t value;
    avr_adc_mux_t mux;
  } request = {value};
  const int pin = request.mux.src;
  conversion = pin == last_pin ? conversion + 1 : 0;
  last_pin = pin;

  const struct analog_input *channel = pin == 0 ? &soil : pin == 1 ? &light : &leaf;
  int counts = channel->counts[conversion < channel->length ? conversion : channel->length - 1];
  if (channel == &soil && soil_switched && !pin_drives('D', SOIL_POWER, 1)) counts = 0;
  if (channel == &leaf && !pin_drives('B', LEAF_POWER, 1)) counts = 0;
  const int millivolts = (counts * avr->avcc + 1022) / 1023;
  avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0 + pin), millivolts);
}

void analog_attach(void) {
  avr->vcc = avr->avcc = avr->aref = 5000;
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER), convert, NULL);
}
