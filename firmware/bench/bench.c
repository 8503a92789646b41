// An Uno and its sensors in simavr:  bench FIRMWARE.elf [BOOTLOADER.hex] < SCRIPT
//
// The board's serial output goes to standard output, and a trace of its pins to standard error.
// Each line of the script is "SECONDS COMMAND [ARGUMENTS]", in order of time:
//
//   dht 11|22                  the kind of DHT
//   reply B0 B1 B2 B3 B4       the bytes that it sends
//   timing ANSWER LOW ZERO ONE its pulse lengths in microseconds
//   bits N                     it stops after N bits; 0 unplugs it
//   lock                       it is silent until it loses power
//   short 0|1                  its data line touches ground
//   delayed                    it replies with the measurement that it took at the previous request
//   sht 3|4|0 [ADDRESS]        an SHT3x, an SHT4x, or none
//   sht_reply B0 ... B5        the bytes that it sends
//   sht_lock                   it holds SDA low until it loses power
//   sht_short SDA SCL          1 for each line that touches ground
//   gauge 0|1                  the rain gauge's switch opens or closes
//   soil COUNTS...             what successive conversions give
//   light COUNTS...
//   leaf COUNTS...
//   switched                   the air sensor and the soil probe are fed from D4 and D7, not from 5 V
//   input BYTES...             bytes arrive on the serial port
//   ram ADDRESS BYTES...       overwrite memory
//   eeprom BYTES...            overwrite the start of the EEPROM
//   hang                       the program runs into an endless loop
//   reset                      the reset button, or a computer that opens the port
//   end
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "avr_eeprom.h"
#include "avr_ioport.h"
#include "avr_uart.h"
#include "sim_elf.h"
#include "sim_hex.h"

enum { HERTZ = 16000000, MAX_ARGUMENTS = 16, UNUSED_FLASH = 0x7000 };
// Addresses of the ports' output registers. Each port's direction register is just below.
enum { PORT_B = 0x25, PORT_C = 0x28, PORT_D = 0x2B };

avr_t *avr;
static uint64_t cycles, cycles_asleep;
static int lowest_stack;
static FILE *serial;

double seconds(void) { return (double)cycles / HERTZ; }

void trace(const char *what, int value) { fprintf(stderr, "%.6f %s %d\n", seconds(), what, value); }

static bool pin_is(char port, int bit, bool output, bool level) {
  const uint8_t *levels = &avr->data[port == 'B' ? PORT_B : port == 'C' ? PORT_C : PORT_D];
  return (levels[-1] >> bit & 1) == output && (*levels >> bit & 1) == level;
}

bool pin_drives(char port, int bit, bool level) { return pin_is(port, bit, true, level); }
bool pin_pulls_up(char port, int bit) { return pin_is(port, bit, false, true); }

void set_input(char port, int bit, bool level) {
  // simavr takes a whole port's external levels at once, so those of the other pins are kept here.
  static avr_ioport_external_t ports[3];
  avr_ioport_external_t *external = &ports[port - 'B'];
  external->name = port;
  external->mask |= 1 << bit;
  external->value = (external->value & ~(1 << bit)) | level << bit;
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(port), external);
  avr_irq_t *pin = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(port), bit);
  pin->value = !level;  // simavr ignores a repeated level, even after a reset has cleared the pin
  avr_raise_irq(pin, level);
}

static void update_sensors(void) {
  dht_update();
  sht_update();
  gauge_update();
}

static _Noreturn void fail(const char *problem, const char *subject) {
  fprintf(stderr, "bench: %s: %s\n", problem, subject);
  exit(2);
}

static void on_serial(avr_irq_t *irq, uint32_t byte, void *unused) {
  (void)irq, (void)unused;
  if (byte == '$') trace("frame", 1);
  fputc(byte, serial);
  if (byte == '\n') fflush(serial);
}

static void skip_sleep(avr_t *chip, avr_cycle_count_t duration) {
  (void)chip;
  cycles_asleep += duration;
}

static void react_to_pin_changes(void) {
  static uint64_t last = UINT64_MAX;
  static bool led, soil_power, leaf_power;
  const uint8_t *data = avr->data;
  const uint64_t now = (uint64_t)data[PORT_B] << 32 | data[PORT_C - 1] << 24 | data[PORT_C] << 16 |
                       data[PORT_D - 1] << 8 | data[PORT_D];
  if (now == last) return;
  last = now;
  if (led != pin_drives('B', 5, 1)) trace("led", led = !led);
  if (soil_power != pin_drives('D', 7, 1)) trace("soil_power", soil_power = !soil_power);
  if (leaf_power != pin_drives('B', 0, 1)) trace("leaf_power", leaf_power = !leaf_power);
  update_sensors();
}

static void run_until(double moment) {
  while (cycles < moment * HERTZ) {
    const avr_cycle_count_t before = avr->cycle;
    const int state = avr_run(avr);
    if (state == cpu_Done || state == cpu_Crashed) fail("the firmware stopped", avr->mmcu);
    if (avr->cycle > before) cycles += avr->cycle - before;
    if (avr->pc == avr->reset_pc) trace("reset", 1);
    // The stack pointer is written in two halves, with interrupts off.
    const int stack = avr->data[R_SPH] << 8 | avr->data[R_SPL];
    if (avr->sreg[S_I] && stack < lowest_stack) lowest_stack = stack;
    react_to_pin_changes();
  }
}

static void hang(void) {
  uint8_t sleep_and_jump_back[] = {0x88, 0x95, 0xFE, 0xCF};  // quicker to simulate than a busy loop
  avr_loadcode(avr, sleep_and_jump_back, sizeof sleep_and_jump_back, UNUSED_FLASH);
  while (avr->state != cpu_Sleeping) run_until(seconds() + 1e-6);  // not inside an interrupt handler
  avr->pc = UNUSED_FLASH;
  avr->state = cpu_Running;
}

static void set_counts(struct analog_input *channel, const int *counts, int length) {
  memcpy(channel->counts, counts, length * sizeof *counts);
  channel->length = length;
}

static void run_command(const char *command, const int *numbers, int count) {
  uint8_t bytes[MAX_ARGUMENTS];
  for (int i = 0; i < count; i++) bytes[i] = numbers[i];
#define IS(name, arguments) (!strcmp(command, name) && count >= arguments)
  if (IS("dht", 1)) {
    dht.start_us = numbers[0] == 11 ? 18000 : 1000;
  } else if (IS("reply", 5)) {
    memcpy(dht.bytes, bytes, sizeof dht.bytes);
  } else if (IS("timing", 4)) {
    dht.answer_us = numbers[0], dht.low_us = numbers[1], dht.zero_us = numbers[2], dht.one_us = numbers[3];
  } else if (IS("bits", 1) && numbers[0] >= 0 && numbers[0] <= 40) {
    dht.bits = numbers[0];
  } else if (IS("lock", 0)) {
    dht.locked = true;
  } else if (IS("short", 1)) {
    dht.shorted = numbers[0];
  } else if (IS("delayed", 0)) {
    dht.delayed = true;
  } else if (IS("sht", 1)) {
    sht.family = numbers[0], sht.address = count > 1 ? numbers[1] : 0x44;
  } else if (IS("sht_reply", 6)) {
    memcpy(sht.bytes, bytes, sizeof sht.bytes);
  } else if (IS("sht_lock", 0)) {
    sht.locked = true;
  } else if (IS("sht_short", 2)) {
    sht.sda_shorted = numbers[0], sht.scl_shorted = numbers[1];
  } else if (IS("gauge", 1)) {
    gauge_closed = numbers[0];
  } else if (IS("leaf", 1)) {
    set_counts(&leaf, numbers, count);
  } else if (IS("soil", 1)) {
    set_counts(&soil, numbers, count);
  } else if (IS("light", 1)) {
    set_counts(&light, numbers, count);
  } else if (IS("switched", 0)) {
    dht.switched = sht.switched = soil_switched = true;
  } else if (IS("input", 1)) {
    avr_irq_t *receiver = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT);
    for (int i = 0; i < count; i++) avr_raise_irq(receiver, bytes[i]);
  } else if (IS("ram", 2) && numbers[0] >= 0 && numbers[0] + count - 2 <= avr->ramend) {
    memcpy(&avr->data[numbers[0]], bytes + 1, count - 1);
  } else if (IS("eeprom", 1)) {
    avr_ioctl(avr, AVR_IOCTL_EEPROM_SET, &(avr_eeprom_desc_t){.ee = bytes, .size = count});
  } else if (IS("hang", 0)) {
    hang();
  } else if (IS("reset", 0)) {
    avr_reset(avr);
  } else if (IS("end", 0)) {
    trace("asleep_percent", 100 * cycles_asleep / (cycles + 1));
    trace("stack_bytes", avr->ramend - lowest_stack);
  } else {
    fail("unknown command or wrong arguments", command);
  }
  update_sensors();
}

static void run_script_line(char *line) {
  const char *moment = strtok(line, " \n"), *command = strtok(NULL, " \n");
  if (!moment) return;
  if (!command) fail("no command at", moment);
  int numbers[MAX_ARGUMENTS], count = 0;
  for (const char *word; (word = strtok(NULL, " \n"));) {
    if (count == MAX_ARGUMENTS) fail("too many arguments", command);
    numbers[count++] = strtol(word, NULL, 0);
  }
  run_until(atof(moment));
  run_command(command, numbers, count);
}

static void load_bootloader(const char *path) {
  uint32_t size, start;
  uint8_t *code = read_ihex_file(path, &size, &start);
  if (!code) fail("cannot read", path);
  avr_loadcode(avr, code, size, start);
  avr->pc = avr->reset_pc = start;
  avr->codeend = avr->flashend;
  free(code);
}

static void log_errors(avr_t *chip, const int level, const char *format, va_list arguments) {
  (void)chip;
  if (level == LOG_ERROR) vfprintf(stderr, format, arguments);
}

int main(int argc, char **argv) {
  if (argc < 2 || argc > 3) fail("usage", "bench FIRMWARE.elf [BOOTLOADER.hex] < SCRIPT");
  // simavr prints its own remarks on standard output, which must hold the board's bytes alone.
  serial = fdopen(dup(STDOUT_FILENO), "w");
  if (!serial || !freopen("/dev/null", "w", stdout)) fail("cannot open", "standard output");
  avr_global_logger_set(log_errors);

  static elf_firmware_t firmware;
  if (elf_read_firmware(argv[1], &firmware)) fail("cannot read", argv[1]);
  firmware.frequency = HERTZ;
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  if (argc == 3) load_bootloader(argv[2]);
  avr->sleep = skip_sleep;
  lowest_stack = avr->ramend;

  uint32_t no_echo_or_pauses = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_echo_or_pauses);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_serial, NULL);
  analog_attach();

  for (char line[256]; fgets(line, sizeof line, stdin);) run_script_line(line);
  return 0;
}
