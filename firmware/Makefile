# make                          build the sketch for an Uno or a Nano
# make flash PORT=/dev/ttyACM0  build it and write it to the board
# make bench                    build the simulated board that the tests run it on
#
# DHT, SHT, RAIN, LEAF, INTERVAL and WATCHDOG override dewline/settings.h, as in `make flash DHT=22`.
# `dewline flash` builds with this file too, and also takes the port from a running service.
# Debian packages: gcc-avr avr-libc arduino-core-avr; avrdude to flash; libsimavr-dev libelf-dev for the bench.

ARDUINO ?= /usr/share/arduino/hardware/arduino/avr
PORT ?= /dev/ttyACM0
# A Nano with the old bootloader needs BAUD=57600 and WATCHDOG=0.
BAUD ?= 115200

# A clone that belongs to root, as /opt/dewline does, is built in the user's cache.
BUILD := $(shell test -w . && echo build || echo "$${XDG_CACHE_HOME:-$$HOME/.cache}/dewline-firmware")

# Each choice of settings has a folder of its own, so that a stale build is never flashed.
SETTINGS := $(foreach name,DHT SHT RAIN LEAF INTERVAL WATCHDOG,$(if $($(name)),$(name)))
OUT := $(BUILD)/uno$(subst $() ,,$(foreach name,$(SETTINGS),-$(name)$($(name))))

CORE := $(ARDUINO)/cores/arduino
# A compiler cannot link another version's objects, as it would have to after a system upgrade.
CORE_OUT := $(BUILD)/core-$(shell avr-gcc -dumpversion)
CORE_PARTS := main.cpp hooks.c wiring.c wiring_analog.c wiring_digital.c abi.cpp WMath.cpp Print.cpp \
	HardwareSerial.cpp HardwareSerial0.cpp
CORE_OBJECTS := $(CORE_PARTS:%=$(CORE_OUT)/%.o)
SKETCH := $(wildcard dewline/*.ino dewline/*.cpp)

# The Arduino IDE's options for an Uno.
AVR_FLAGS := -mmcu=atmega328p -DF_CPU=16000000L -DARDUINO=10819 -DARDUINO_AVR_UNO -DARDUINO_ARCH_AVR \
	-Os -flto -ffunction-sections -fdata-sections -I$(CORE) -I$(ARDUINO)/variants/standard
AVR_CXX := avr-g++ $(AVR_FLAGS) -std=gnu++11 -fno-exceptions -fno-threadsafe-statics

.PHONY: all flash bench elf-path clean
.DELETE_ON_ERROR:

all: $(OUT)/dewline.hex
	@avr-size --format=avr --mcu=atmega328p $(OUT)/dewline.elf

flash: $(OUT)/dewline.hex
	avrdude -p atmega328p -c arduino -P '$(PORT)' -b $(BAUD) -D -U flash:w:$<:i

bench: $(BUILD)/bench

elf-path: $(OUT)/dewline.elf
	@echo $(abspath $<)

clean:
	rm -rf "$(BUILD)"

$(OUT)/dewline.hex: $(OUT)/dewline.elf
	avr-objcopy -O ihex -R .eeprom $< $@

$(OUT)/dewline.elf: $(SKETCH) $(wildcard dewline/*.h) $(CORE_OBJECTS) Makefile
	@mkdir -p $(@D)
	$(AVR_CXX) -Wall -Wextra $(foreach name,$(SETTINGS),-D$(name)=$($(name))) -Wl,--gc-sections \
		-x c++ $(SKETCH) -x none $(CORE_OBJECTS) -o $@

$(CORE_OUT)/%.c.o: $(CORE)/%.c
	@mkdir -p $(@D)
	avr-gcc $(AVR_FLAGS) -std=gnu11 -c $< -o $@

$(CORE_OUT)/%.cpp.o: $(CORE)/%.cpp
	@mkdir -p $(@D)
	$(AVR_CXX) -c $< -o $@

$(CORE)/%:
	@echo "No Arduino core in $(ARDUINO). Install arduino-core-avr, or set ARDUINO." >&2; exit 1

$(BUILD)/bench: $(wildcard bench/*.c bench/*.h)
	@mkdir -p $(@D)
	$(CC) -O2 -Wall -Wextra -isystem /usr/include/simavr $(filter %.c,$^) -lsimavr -lelf -o $@
